#!/usr/bin/env python3
"""Times the program on more and more MPI ranks of one machine, in both modes, and predicts a large run from that.

Each problem keeps its size, so efficiency is one rank's time over the ranks times their time. Every run must count the
events that one rank does. The ceiling is the efficiency of separate processes, which share nothing but the machine.
Memory is the peak of the largest rank, with the writing of the result.
"""

import argparse
import math
import os
import shlex
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from compare import count, existing, processor
from comparison.problems import DATA, Problem
from comparison.programs import ProgramError, Programs, Run, Settings, Timing, execute, run_of
from comparison.report import Report
from comparison.scaling_model import DEFAULT_BATCHES, Model, cuts

MANY = 1000
MODES = ("replicated", "decomposed")
TARGETS = {"replicated": 0.85, "decomposed": 0.70}


@dataclass(frozen=True)
class Case:
    problem: Problem
    particles: float
    shape: tuple[int, ...] = ()  # of a mesh that emits evenly; none for a sample deck

    @property
    def even(self) -> bool:
        return bool(self.shape)


def even_case(dimensions: int, side: int, particles: float, steps: int) -> Case:
    """A metre of graphite, with a mean free path of 3 cm, that emits everywhere. With no steps it is steady."""
    lines = [f"mesh.{axis} = {{ from = 0.0, to = 1.0, cells = {side} }}" for axis in "xyz"[:dimensions]]
    lines += [
        "materials.graphite = { mass_ratio = 11.9, scatter = 4.0, capture = 0.1 }",
        'regions = [{ material = "graphite", density = 1700.0 }]',
        f"sources = [{{ lower = {[0.0] * dimensions}, upper = {[1.0] * dimensions}, energy = 2e6, rate = 1e15 }}]",
        f"time = {{ step = 2e-8, steps = {steps} }}" if steps else "",
    ]
    name = f"even, {side}^{dimensions}, " + (f"{steps} steps" if steps else "steady")
    return Case(Problem(name, "\n".join(lines), ".toml", ()), particles, (side,) * dimensions)


def sample_case(name: str, particles: float) -> Case:
    return Case(Problem(name, "", ".toml", ()), particles)


CASES = [
    even_case(2, 1024, 1e6, 4),
    even_case(3, 128, 1e6, 4),
    even_case(3, 64, 1e6, 0),
    sample_case("shield", 1e6),
    sample_case("csp", 3e5),
]


class Launches:
    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        self.arguments = arguments
        settings = Settings(arguments.programs, None, None, [], 1, 0, 0, 0, arguments.repeat, arguments.patience, "")
        self.programs = Programs(settings, scratch)

    def command(self, case: Case, share: float = 1.0) -> list[object]:
        deck = self.programs.deck(case.problem) if case.even else DATA / f"{case.problem.name}.toml"
        particles = round(case.particles * self.arguments.scale * share)
        return [self.arguments.programs / "neutral", "run", deck, "--particles", particles, "--json"]

    def time(self, case: Case, mode: str, ranks: int, threads: int = 1) -> Timing:
        launcher = shlex.split(self.arguments.launcher.format(ranks=ranks, threads=threads))
        command = [*launcher, *self.command(case), "--parallel", mode, "--threads", threads]

        def run() -> Run:
            return run_of(execute(command, self.programs.scratch, threads, bind=False))

        return self.programs.repeated((case, mode if ranks > 1 else "", ranks, threads), run)

    def ceiling(self, case: Case, cores: int) -> float:
        """The speed of separate processes, one to a core, over that of one alone. Each has the least rank's work."""
        most = self.arguments.cores
        batches = max(DEFAULT_BATCHES // most, 1)
        command = [*self.command(case, 1 / most), "--threads", 1, "--batches", batches, "--output", "none"]

        def run(_: int = 0) -> Run:
            return run_of(execute(command, self.programs.scratch, 1))

        def all_at_once() -> Run:
            with ThreadPoolExecutor(cores) as pool:
                return max(pool.map(run, range(cores)), key=lambda one: one.seconds)

        alone = self.programs.repeated((case, "alone"), run)
        return 1.0 if cores == 1 else alone.seconds / self.programs.repeated((case, cores), all_at_once).seconds


def efficiency_text(report: Report, case: Case, mode: str, cores: int, one: Timing, many: Timing, judge: bool) -> str:
    target = TARGETS[mode] if judge and (case.even or mode == "replicated") else None
    events = report.agreement(f"{case.problem.name}, {mode}, {cores} cores", many.last.counts, one.last.counts)
    text = report.at_least(one.seconds / (cores * many.seconds), target, "{:.0%}")
    return (
        text + (f" ±{many.spread / 2:.0%}" if len(many.runs) > 1 else "") + ("" if events == "equal" else f", {events}")
    )


def measure(launches: Launches, cases: Sequence[Case], ranks: Sequence[int], report: Report) -> None:
    most = ranks[-1]
    rows = [(case, mode) for case in cases for mode in MODES]
    report.table("Efficiency", "problem", "mode", "one rank, s", *(f"{n} ranks" for n in ranks[1:]))
    for case, mode in rows:
        one = launches.time(case, mode, 1)
        cells = [
            efficiency_text(report, case, mode, n, one, launches.time(case, mode, n), n == most) for n in ranks[1:]
        ]
        report.row(case.problem.name, mode, f"{one.seconds:.2f}", *cells)
        if mode == MODES[-1]:
            report.row(case.problem.name, "ceiling", "", *(f"{launches.ceiling(case, n):.0%}" for n in ranks[1:]))

    report.table("Peak memory of a rank, MB", "problem", "mode", *map(str, ranks))
    for case, mode in rows:
        report.row(case.problem.name, mode, *(f"{launches.time(case, mode, n).peak_bytes / 1e6:.0f}" for n in ranks))

    splits = [(n, most // n) for n in (1, 4) if n < most and most % n == 0]
    report.table(f"Efficiency on {most} cores", "problem", "mode", *(f"{n} x {t} threads" for n, t in splits))
    for case, mode in rows:
        one = launches.time(case, mode, 1)
        cells = [efficiency_text(report, case, mode, most, one, launches.time(case, mode, *s), False) for s in splits]
        report.row(case.problem.name, mode, *cells)


def predict(launches: Launches, cases: Sequence[Case], ranks: Sequence[int], report: Report) -> None:
    """Each rank keeps the particles that it has on the most ranks here. If the mesh grows too, it keeps its block."""
    most = ranks[-1]
    columns = ("work, s", "fixed, s", "posting", "per cut", "replicated", "decomposed", "decomposed, mesh grows")
    report.table(f"Predicted efficiency on {MANY} ranks, as a share of the ceiling", "problem", *columns)
    for case in (case for case in cases if case.even):
        steps = len(launches.time(case, MODES[0], 1).last.details["steps"])
        replicated, decomposed = (
            {n: launches.time(case, mode, n).seconds * launches.ceiling(case, n) / steps for n in ranks}
            for mode in MODES
        )
        dimensions = len(case.shape)
        model = Model.fit(dimensions, math.prod(case.shape), replicated, decomposed)
        constants = (f"{value:.3f}" for value in (model.work, model.fixed, model.posting, model.per_cut))
        # In a mesh that has grown, nearly every block has neighbours on all sides.
        planes = (cuts(MANY, dimensions), cuts(most, dimensions) + dimensions)
        shares = (model.replicated(MANY, 1 / most), *(model.decomposed(cut, 1 / most) for cut in planes))
        report.row(case.problem.name, *constants, *(f"{share:.0%}" for share in shares))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--programs", type=existing, default=str(DATA.parent / "build" / "bin"), help="neutral's folder"
    )
    parser.add_argument("--cores", type=count, default=len(os.sched_getaffinity(0)), help="the most ranks")
    parser.add_argument(
        "--launcher",
        default="mpirun -n {ranks} --map-by slot:PE={threads} --bind-to core",
        help="with {ranks} and {threads}; the default is for Open MPI",
    )
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the numbers of particles")
    parser.add_argument("--repeat", type=count, default=3, help="runs of each measurement")
    parser.add_argument("--patience", type=float, default=2.5, help="seconds after which no further run starts")
    parser.add_argument("--only", default="", help="only the problems whose names hold this")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    ranks = sorted({2**k for k in range(arguments.cores.bit_length())} | {arguments.cores})
    cases = [case for case in CASES if arguments.only in case.problem.name]
    report = Report()
    print(f"{processor()}, {arguments.cores} cores")
    with tempfile.TemporaryDirectory() as scratch:
        try:
            launches = Launches(arguments, Path(scratch))
            measure(launches, cases, ranks, report)
            if len(ranks) > 2:
                predict(launches, cases, ranks, report)
        except ProgramError as error:
            print(f"mpi_scaling.py: {error}", file=sys.stderr)
            return 1
    return report.finish("mpi_scaling.py")


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Times neutral on the first GPU beside its peers, and prints each figure beside its target for an H100.

It exits with 1 if an answer differs or a program fails. A figure that misses its target is marked SHORT.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from compare import count, existing
from comparison import problems
from comparison.problems import DATA, Problem
from comparison.programs import ProgramError, Programs, Settings, execute, numbers_after
from comparison.report import Report, scientific
from comparison.transport import SHARE_OF_MINIAPP

TARGET_MS = {"stream": 40, "scatter": 160, "csp": 90, "split": 28}
TRACKERS = ("histories", "events-sorted", "events-predicated", "blocked", "tiled")
LAYOUTS = ("aos", "soa", "aosoa")
Row = dict[str, Any]


def ms(seconds: float) -> str:
    return f"{seconds * 1e3:.{0 if seconds >= 0.1 else 1 if seconds >= 0.01 else 2}f}"


def sweep(programs: Programs, deck: Path, *options: object, **vary: Sequence[object]) -> list[Row]:
    """The rows in the order of `vary`. The program fails if they should follow the same histories and do not."""
    arguments = ["--warmup", programs.settings.warmup, "--repeat", programs.settings.repeat, *options]
    for key, values in vary.items():
        arguments += ["--vary", f"{key}={','.join(map(str, values))}"]
    rows: list[Row] = json.loads(programs.neutral("sweep", deck, "--device", "cuda", "--json", *arguments).output)[
        "rows"
    ]
    return sorted(rows, key=lambda row: [values.index(row["vary"][key]) for key, values in vary.items()])


def ours(programs: Programs, problem: Problem) -> Row:
    return sweep(programs, programs.deck(problem), *problem.options)[0]


def theirs(programs: Programs, problem: Problem) -> tuple[float, float]:
    """Upstream's seconds, and events a second. On a GPU it draws other numbers, so its counts differ a little."""
    if programs.settings.upstream is None:
        return float("nan"), float("nan")
    programs.settings = replace(programs.settings, few_particles=problem.entry("nparticles"))
    timing = programs.upstream(problem)
    return timing.seconds, timing.rate


def changed(problem: Problem, name: str, **entries: int) -> Problem:
    deck = problem.deck
    for key, value in entries.items():
        deck = re.sub(rf"(?m)^{key} .*", f"{key} {value}", deck)
    return replace(problem, name=name, deck=deck)


def at_least(report: Report, ratio: float, target: float) -> str:
    return report.at_least(ratio, target, "{:.1f}x") if ratio > 0 else "no peer"


def decks(programs: Programs, report: Report) -> None:
    report.table("The four decks", "deck", "facets", "collisions", "upstream, ms", "ms (target)", "ratio")
    for deck in programs.chosen(problems.decks()):
        row, (seconds, _) = ours(programs, deck), theirs(programs, deck)
        time = report.at_most(row["median_seconds"] * 1e3, TARGET_MS[deck.name], "{:.1f}")
        ratio = f"{seconds / row['median_seconds']:.1f}x"
        report.row(deck.name, f"{row['facets']:,}", f"{row['collisions']:,}", ms(seconds), time, ratio)


def varied(programs: Programs, report: Report) -> None:
    title = "A different density in every cell, beside upstream on stream"
    report.table(title, "problem", "facets", "collisions", "ms", "events/s", "ratio (target)")
    _, baseline = theirs(programs, problems.deck("stream"))
    for group, target in ((problems.varied(), 5), (problems.cubes(), 3)):
        for problem in programs.chosen(group):
            row = ours(programs, problem)
            figures = scientific(row["facets"]), f"{row['collisions']:,}", ms(row["median_seconds"])
            rate = row["events_per_second"]
            report.row(problem.name, *figures, scientific(rate), at_least(report, rate / baseline, target))


def untuned(programs: Programs, report: Report) -> None:
    report.table("Problems that nothing was tuned to", "problem", "upstream, ms", "ms", "ratio (target)")
    small = [changed(deck, f"{deck.name}, 10,000 particles", nparticles=10_000) for deck in problems.decks()]
    at_a_point = problems.params((16, 16), 2, 1e7, (0.51, 0.51, 1e-9, 1e-9), [(problems.NEAR_VOID, problems.WHOLE)])
    points = [problems.point_source(), Problem("point source, 16^2, no collisions", at_a_point)]
    for problem in programs.chosen([*problems.untuned(), *points, *small]):
        seconds, peer = ours(programs, problem)["median_seconds"], theirs(programs, problem)[0]
        report.row(problem.name, ms(peer), ms(seconds), at_least(report, peer / seconds, 2))


def standard(programs: Programs, report: Report) -> None:
    report.table("Standard physics", "deck", "batches", "events a particle", "ms", "share of the mini-app's events/s")
    for deck in programs.chosen(problems.decks()):
        miniapp = ours(programs, deck)["events_per_second"]
        for row in sweep(programs, programs.deck(deck), batches=list(SHARE_OF_MINIAPP)):
            batches = row["vary"]["batches"]
            share = report.at_least(row["events_per_second"] / miniapp, SHARE_OF_MINIAPP[batches], "{:.2f}")
            events = (row["facets"] + row["collisions"]) / deck.entry("nparticles")
            report.row(deck.name, str(batches), f"{events:.0f}", ms(row["median_seconds"]), share)


def evaluated(programs: Programs, report: Report) -> None:
    if "OPENMC_CROSS_SECTIONS" not in os.environ:
        print("\nSkipped: evaluated data needs OPENMC_CROSS_SECTIONS.")
        return
    report.table("Evaluated data", "problem", "histories", "collisions/s", "histories/s (target)")
    for name, histories, target in (
        ("water_cube", 10**7, 3e7),
        ("water_cube", 10**6, None),
        ("teaching_pile", 10**6, None),
    ):
        row = sweep(programs, DATA / "openmc" / f"{name}.toml", "--particles", histories)[0]
        rate = report.at_least(histories / row["median_seconds"], target, "{:.3g}")
        report.row(name, f"{histories:.0e}", scientific(row["collisions"] / row["median_seconds"]), rate)


def grid(programs: Programs, report: Report, name: str, labels: Sequence[str], **vary: Sequence[object]) -> None:
    """One run of each, of one step of 1e6 particles, which the slowest trackers finish in about a second."""
    deck = changed(problems.deck(name), f"{name}, one step", iterations=1, nparticles=10**6)
    once = Programs(replace(programs.settings, warmup=0, repeat=1), programs.scratch)
    times = [ms(row["median_seconds"]) for row in sweep(once, programs.deck(deck), *deck.options, **vary)]
    width = len(times) // len(labels)
    for at, label in enumerate(labels):
        report.row(label, *times[at * width :][:width])


def matrix(programs: Programs, report: Report) -> None:
    for name in ("scatter", "csp"):
        report.table(f"Trackers and layouts: ms for a step of {name}", "tracker", *LAYOUTS)
        grid(programs, report, name, TRACKERS, tracker=TRACKERS, layout=LAYOUTS)


def sweeps(programs: Programs, report: Report) -> None:
    sizes = (8, 32, 64, 128, 256, 1024, 4096)
    report.table("Block size: ms for a step", "deck", *map(str, sizes))
    for name in ("scatter", "csp"):
        grid(programs, report, name, [name], block_size=sizes)
    points, searches = (300, 30_000, 300_000, 3_000_000), ("binary", "unionised", "hash")
    report.table("Table size: ms for a step of scatter", "points", *searches)
    grid(programs, report, "scatter", [f"{size:,}" for size in points], table_points=points, lookup=searches)


def generators(programs: Programs, report: Report) -> None:
    """Under the mini-app model Threefry has a kernel of its own, which would favour it."""
    names = ("philox", "threefry", "pcg")
    report.table("Generators: collisions/s under standard physics", "scatter without capture", *names)
    scatter = problems.deck("scatter")
    for name, density in (("flights of about a cell", 1e4), ("flights within a cell", 1e8)):
        settings = ("--set", "materials.miniapp.capture=0", "--set", f"problem_0.density={density}")
        rows = sweep(programs, programs.deck(scatter), "--particles", 10**6, *settings, rng=names)
        report.row(name, *(scientific(row["collisions"] / row["median_seconds"]) for row in rows))


def lookups(programs: Programs, report: Report) -> None:
    report.table("Lookups in 355 nuclides and 12 materials", "program", "lookups/s", "ratio (target)", "data, MB")
    best = float("nan")
    choices = (("hash", 6), ("unionized", 4), ("unionized", 6))  # 4 sorts by material, and 6 by energy too
    for kind, kernel in choices if programs.settings.xsbench else ():
        command = [programs.settings.xsbench, "-m", "event", "-s", "large", "-G", kind, "-k", kernel]
        output = execute(command, programs.scratch, 1).output
        rate, size = (numbers_after(label, output)[0] for label in ("Lookups/s:", r"Est. Memory Usage \(MB\):"))
        best = max(rate, best)
        report.row(f"XSBench, {kind} grid, kernel {kernel}", scientific(rate), "", f"{size:.0f}")
    found = json.loads(execute([programs.settings.programs / "neutral_gpu_lookups"], programs.scratch, 1).output)
    rate = found["lookups_per_second"]
    report.row(
        "ours, unsorted", scientific(rate), at_least(report, rate / best, 2), f"{found['table_bytes'] / 2**20:.0f}"
    )


CASES: dict[str, Callable[[Programs, Report], None]] = {
    case.__name__: case for case in (decks, varied, untuned, standard, evaluated, matrix, sweeps, generators, lookups)
}


def attempt(case: str, programs: Programs, report: Report) -> None:
    """One case that fails does not cost the others their time on the GPU."""
    try:
        CASES[case](programs, report)
    except (ProgramError, OSError, re.error) as error:
        report.wrong.append(f"{case}: {error}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("cases", nargs="*", metavar="CASE", help=f"{', '.join(CASES)} (default: all)")
    add("--upstream", type=existing, metavar="PATH", help="the CUDA binary of the neutral mini-app")
    add("--xsbench", type=existing, metavar="PATH", help="the CUDA binary of XSBench")
    built = str(DATA.parent / "build" / "bin")
    add("--programs", type=existing, default=built, metavar="FOLDER", help="our binaries (default: build/bin)")
    add("--only", default="", metavar="REGEX", help="only the problems whose names match")
    add("--warmup", type=int, choices=range(10), metavar="N", default=1, help="untimed runs (default: 1)")
    add("--repeat", type=count, default=3, help="timed runs (default: 3)")
    arguments = vars(parser.parse_args())
    cases = arguments.pop("cases") or list(CASES)
    if unknown := set(cases) - set(CASES):
        parser.error(f"there is no case '{unknown.pop()}'; choose from {', '.join(CASES)}")
    threads = len(os.sched_getaffinity(0))
    settings = Settings(simd=[], threads=threads, particles=0, few_particles=0, patience=5.0, **arguments)
    report = Report()
    with tempfile.TemporaryDirectory() as scratch:
        programs = Programs(settings, Path(scratch))
        for case in cases:
            attempt(case, programs, report)
    return report.finish("gpu.py")


if __name__ == "__main__":
    sys.exit(main())

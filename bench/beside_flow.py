#!/usr/bin/env python3
"""Times neutral-hydro beside the mini-app flow, on flow's default problem and the same threads or GPU.

Rates are cells times steps over the wall time of the steps. A cycle that we repeat counts as one step.
flow has neither a third axis nor materials, so those rows show our rate alone.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from beside_hot import ARCH, measure
from compare import count, existing, processor
from comparison.programs import ProgramError, Run, execute
from comparison.report import Report, rate

TARGET = 2
FLOW = """problem_0 density=0.125 energy=2.0 xpos=0.0 ypos=0.0 width=1.0 height=1.0
problem_1 density=1.0 energy=2.5 xpos=0.4 ypos=0.4 width=0.2 height=0.2
dt 1.0e-3
nx {cells}
ny {cells}
iterations {steps}
visit_dump 0
"""


def own_deck(cells: int, dimensions: int, inner: str, steps: int) -> str:
    """flow's problem on about as many cells. `inner` is the material of the dense block."""
    along = round(cells ** (2 / dimensions))
    lines = ["[mesh]", *(f"{axis} = {{ from = 0.0, to = 1.0, cells = {along} }}" for axis in "xyz"[:dimensions])]
    for material, gamma in {inner: 1.6, "air": 1.4}.items():
        lines += [f"[materials.{material}]", f"gamma = {gamma}"]
    for material, lower, density, energy in (("air", 0.0, 0.125, 2.0), (inner, 0.4, 1.0, 2.5)):
        lines += ["[[regions]]", f"lower = {[lower] * dimensions}", f"upper = {[1 - lower] * dimensions}"]
        lines += [f'material = "{material}"', f"density = {density}", f"energy = {energy}"]
    return "\n".join([*lines, "[time]", f"cycles = {steps}", ""])


def run_ours(arguments: argparse.Namespace, deck: Path) -> Run:
    options = ["--device", arguments.device, "--simd", arguments.simd, "--output", "none", "--json"]
    done = execute([arguments.program, "run", deck, *options], deck.parent, arguments.threads)
    summary = json.loads(done.output)
    for name, ledger in summary["ledger"].items():
        if not abs(ledger["imbalance"]) < 1e-12 * ledger["start"]:
            raise ProgramError(f"{deck.name} did not conserve {name}: {ledger}")
    cycles = sum(step["cycles"] for step in summary["steps"])
    return Run(summary["solve_seconds"], (summary["cells"] * cycles,), done.peak_bytes)


def run_flow(arguments: argparse.Namespace, deck: Path) -> Run:
    done = execute([arguments.flow, deck.name], deck.parent, arguments.threads)
    seconds = re.search(r"^Wallclock ([\d.]+)s", done.output, re.MULTILINE)
    if not seconds:
        raise ProgramError(f"flow did not finish:\n{done.output[-2000:]}")
    return Run(float(seconds[1]), (arguments.cells**2 * done.output.count("\nIteration "),), done.peak_bytes)


def compare(arguments: argparse.Namespace, scratch: Path, report: Report) -> None:
    deck = scratch / "flow" / "flow.params"
    deck.parent.mkdir()
    deck.write_text(FLOW.format(cells=arguments.cells, steps=arguments.steps))
    (scratch / "arch.params").write_text(ARCH)  # where flow looks for it
    deck.with_name("flow.tests").write_text("other.params density=0 energy=0\n")  # which it must be able to open
    ours, flow = measure(run_ours, arguments, deck), measure(run_flow, arguments, deck)
    report.row("flow's", rate(flow), rate(ours), report.at_least(ours.rate / flow.rate, TARGET, "{:.1f}"))
    for name, dimensions, inner in () if arguments.only_flow else (("3D", 3, "air"), ("two materials", 2, "argon")):
        deck = scratch / "own.toml"
        deck.write_text(own_deck(arguments.cells, dimensions, inner, arguments.steps))
        report.row(name, "", rate(measure(run_ours, arguments, deck)), "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("flow", type=existing, help="flow's binary: OpenMP for the CPU, or CUDA for a GPU")
    add("--program", type=existing, default=str(Path(__file__).parent / "../build/bin/neutral-hydro"), metavar="PATH")
    add("--device", default="cpu", help="cpu (the default), cuda or cuda:N")
    add("--simd", default="auto", help="our instruction set (default: the widest)")
    add("--cells", type=count, default=4096, help="along each axis (default: 4096)")
    add("--steps", type=count, default=100, help="default: 100")
    add("--only-flow", action="store_true", help="leave out the problems that flow cannot run")
    add("--threads", type=count, default=len(os.sched_getaffinity(0)), help="default: every core")
    add("--repeat", type=count, default=3, help="timed runs, after a warm-up (default: 3)")
    add("--patience", type=float, default=10.0, metavar="SECONDS", help="a longer run is not repeated (default: 10)")
    arguments = parser.parse_args()

    report = Report()
    where = arguments.device if arguments.device != "cpu" else f"{processor()}, {arguments.threads} threads"
    title = f"{where}: cell-steps/s on {arguments.cells}^2 cells, {arguments.steps} steps"
    report.table(title, "problem", "flow", "ours", "times faster")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            compare(arguments, Path(scratch), report)
    except (ProgramError, OSError) as error:
        sys.exit(f"beside_flow.py: {error}")
    return report.finish("beside_flow.py")


if __name__ == "__main__":
    sys.exit(main())

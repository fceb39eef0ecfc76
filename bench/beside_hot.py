#!/usr/bin/env python3
"""Times one step of neutral-diffusion beside the mini-app hot, on hot's default problem and the same threads or GPU.

Ours stops at a relative residual of 1e-9, and its time includes the multigrid set-up. hot stops at an absolute residual
of 1e-5, which is about 1e-9 of its right-hand side at 4096^2 cells, and more on smaller meshes.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from compare import count, existing, processor
from comparison.programs import ProgramError, Run, Timing, execute
from comparison.report import Report

TARGET_CELLS = 4096
TARGET = 20
ARCH = "width 1.0\nheight 1.0\ndepth 1.0\nmax_dt 1.0e-2\nsim_end 10.0\n"
# Density, temperature, and the box: its corner, width and height.
REGIONS = [
    (1000.0, 0.0, 0.0, 0.0, 1.0, 1.0),
    (10.0, 9.3, 0.2, 0.35, 0.2, 0.3),
    (10.0, 1.3, 0.4, 0.45, 0.3, 0.1),
    (10.0, 1.3, 0.6, 0.35, 0.4, 0.1),
    (10.0, 1.3, 0.6, 0.55, 0.4, 0.1),
]
REGION = "problem_{} density={} energy=1.0 temperature={} xpos={} ypos={} width={} height={}"


def write_deck(scratch: Path, cells: int) -> Path:
    """hot reads arch.params from the folder above its own."""
    deck = scratch / "hot" / "hot.params"
    deck.parent.mkdir(exist_ok=True)
    lines = [REGION.format(number, *region) for number, region in enumerate(REGIONS)]
    lines += ["dt 1.0e-2", "conductivity 1.0", "heat_capacity 1.0", f"nx {cells}", f"ny {cells}", "iterations 1"]
    deck.write_text("\n".join([*lines, "max_inners 100000", "visit_dump 0", ""]))
    for folder in (scratch, deck.parent):
        (folder / "arch.params").write_text(ARCH)
    return deck


def run_ours(arguments: argparse.Namespace, deck: Path) -> Run:
    options = ["--device", arguments.device, "--tolerance", 1e-9, "--output", "none", "--json"]
    done = execute([arguments.program, "run", deck, *options], deck.parent, arguments.threads)
    summary = json.loads(done.output)
    return Run(summary["solve_seconds"], (summary["iterations"],), done.peak_bytes)


def run_hot(arguments: argparse.Namespace, deck: Path) -> Run:
    done = execute([arguments.hot, deck.name], deck.parent, arguments.threads)
    found = re.search(r"iteration (\d+) with error (\S+).*wallclock ([\d.]+)s", done.output, re.DOTALL)
    if not found or not float(found[2]) < 1e-10:
        raise ProgramError(f"hot did not converge:\n{done.output[-2000:]}")
    return Run(float(found[3]), (int(found[1]),), done.peak_bytes)


def measure(run: Callable[[argparse.Namespace, Path], Run], arguments: argparse.Namespace, deck: Path) -> Timing:
    """The first run is a warm-up, unless it spends all the patience."""
    first = run(arguments, deck)
    if first.seconds > arguments.patience:
        return Timing([first])
    return Timing([run(arguments, deck) for _ in range(arguments.repeat)])


def columns(timing: Timing) -> tuple[str, str]:
    spread = f" ±{timing.spread / 2:.0%}" if len(timing.runs) > 1 else ""
    return str(timing.last.counts[0]), f"{timing.seconds:.4g}{spread}"


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("hot", type=existing, help="hot's binary: OpenMP for the CPU, or CUDA for a GPU")
    built = str(Path(__file__).resolve().parents[1] / "build" / "bin" / "neutral-diffusion")
    add("--program", type=existing, default=built, metavar="PATH", help="default: build/bin/neutral-diffusion")
    add("--device", default="cpu", help="cpu (the default), cuda or cuda:N")
    add("--cells", type=count, nargs="+", default=[256, 512, 1024, 2048, TARGET_CELLS], help="along each axis")
    add("--threads", type=count, default=len(os.sched_getaffinity(0)), help="default: every core")
    add("--repeat", type=count, default=3, help="timed runs, after a warm-up (default: 3)")
    add("--patience", type=float, default=10.0, metavar="SECONDS", help="a longer run is not repeated (default: 10)")
    return parser.parse_args()


def main() -> int:
    arguments = parse()
    report = Report()
    place = f"{processor()}, {arguments.threads} threads" if arguments.device == "cpu" else arguments.device
    report.table(place, "cells", "hot's iterations", "seconds", "our iterations", "seconds", "times faster")
    with tempfile.TemporaryDirectory() as scratch:
        try:
            for cells in arguments.cells:
                deck = write_deck(Path(scratch), cells)
                ours, hot = measure(run_ours, arguments, deck), measure(run_hot, arguments, deck)
                ratio = report.at_least(hot.seconds / ours.seconds, TARGET if cells == TARGET_CELLS else None, "{:.1f}")
                report.row(f"{cells}^2", *columns(hot), *columns(ours), ratio)
        except (ProgramError, OSError) as error:
            print(f"beside_hot.py: {error}", file=sys.stderr)
            return 1
    return report.finish("beside_hot.py")


if __name__ == "__main__":
    sys.exit(main())

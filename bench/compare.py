#!/usr/bin/env python3
"""Times neutral beside its peers, on the same threads, and prints each figure beside its target.

It exits with 1 if an answer differs or a program fails. A figure that misses its target is marked SHORT.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from comparison import choices, kernels, transport
from comparison.programs import ProgramError, Programs, Settings, execute
from comparison.report import Report

# Each case, and the peer that it needs.
CASES: dict[str, tuple[Callable[[Programs, Report], None], str | None]] = {
    "decks": (transport.decks, "upstream"),
    "varied": (transport.varied, "upstream"),
    "3d": (transport.cubes, "upstream"),
    "untuned": (transport.untuned, "upstream"),
    "standard": (transport.standard, None),
    "scaling": (transport.scaling, None),
    "matrix": (choices.matrix, None),
    "auto": (choices.auto, None),
    "lookups": (kernels.lookups, "xsbench"),
    "small": (kernels.small_job, None),
    "limits": (kernels.limits, None),
}


def count(text: str) -> int:
    if not 1 <= float(text) < 2**31:
        raise ValueError(text)
    return int(float(text))


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).resolve()


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("cases", nargs="*", metavar="CASE", help=f"{', '.join(CASES)} (default: all whose peer is given)")
    add("--upstream", type=existing, metavar="PATH", help="the OpenMP binary of the neutral mini-app")
    add("--xsbench", type=existing, metavar="PATH", help="the OpenMP binary of XSBench")
    built = str(Path(__file__).resolve().parents[1] / "build" / "bin")
    add("--programs", type=existing, default=built, metavar="FOLDER", help="our binaries (default: build/bin)")
    add("--only", default="", metavar="REGEX", help="only the problems whose names match")
    add("--simd", type=lambda text: text.split(","), metavar="A,B", help="instruction sets (default: the widest)")
    add("--threads", type=count, default=len(os.sched_getaffinity(0)), help="default: every core")
    add("--particles", type=count, default=200_000, help="default: 200000")
    add("--few-particles", type=count, help="for upstream, and for trackers other than tiled (default: --particles)")
    add("--warmup", type=int, choices=range(10), metavar="N", default=1, help="untimed runs (default: 1)")
    add("--repeat", type=count, default=3, help="timed runs (default: 3)")
    add("--patience", type=float, default=float("inf"), metavar="SECONDS", help="stop repeating a run after so long")
    arguments = parser.parse_args()
    lacking = {case: peer for case, (_, peer) in CASES.items() if peer and getattr(arguments, peer) is None}
    for case in arguments.cases:
        if case not in CASES:
            parser.error(f"there is no case '{case}'; choose from {', '.join(CASES)}")
        if case in lacking:
            parser.error(f"the case '{case}' needs --{lacking[case]}")
    arguments.cases = arguments.cases or [case for case in CASES if case not in lacking]
    arguments.few_particles = arguments.few_particles or arguments.particles
    return arguments


def processor() -> str:
    names = re.findall(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return names[0] if names else os.uname().machine


def compare(arguments: argparse.Namespace, scratch: Path) -> Report:
    if arguments.simd is None:
        offer = json.loads(execute([arguments.programs / "neutral", "list", "--json"], scratch, 1).output)
        arguments.simd = offer["simd"][:1]
    settings = Settings(**{key: value for key, value in vars(arguments).items() if key != "cases"})
    print(
        f"{processor()}, {settings.threads} threads. {settings.particles} particles, and {settings.few_particles} for "
        f"upstream and the slower trackers. Medians of up to {settings.repeat} runs, ± half their range."
    )
    programs, report = Programs(settings, scratch), Report()
    for case in arguments.cases:
        CASES[case][0](programs, report)
    return report


def main() -> int:
    arguments = parse()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            report = compare(arguments, Path(scratch))
        except (ProgramError, OSError, re.error) as error:
            print(f"compare.py: {error}", file=sys.stderr)
            return 1
    return report.finish("compare.py")


if __name__ == "__main__":
    sys.exit(main())

"""Runs `neutral sweep` over the block size, the table size or the threads, and writes its rows and a plot.

Other options go to `neutral sweep`: --repeat 5, --simd avx2, --set nx=1000.
"""

import argparse
import csv
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Study:
    deck: str  # with the mini-app model and `settings`, unless the user gives one
    settings: tuple[str, ...]
    particles_per_thread: int
    key: str
    label: str
    series: str  # a curve for each of its values


STUDIES = {
    "block-size": Study(
        "csp.params",
        ("nx=400", "ny=400", "iterations=3"),
        65536,
        "block_size",
        "particles in a block",
        "layout=aos,soa,aosoa",
    ),
    # Particles start near the top of the tables, so that they pass through most of the points.
    "table-size": Study(
        "scatter.params",
        ("nx=100", "ny=100", "initial_energy=2e7"),
        10000,
        "table_points",
        "points in a table",
        "lookup=binary,unionised,hash",
    ),
    "threads": Study("csp.params", (), 100000, "threads", "threads", "schedule=dynamic,static"),
}


def powers(base: int, last: int) -> list[int]:
    return [base**n for n in range(last.bit_length()) if base**n < last] + [last]


def default_values(study: Study, particles: int, threads: int) -> list[int]:
    if study.key == "block_size":
        return powers(4, -(-particles // threads))
    if study.key == "threads":
        return powers(2, threads)
    return [300, 3000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000, 10_000_000]


def plot(study: Study, rows: list[dict[str, str]], title: str, image: Path) -> None:
    figure = Figure(figsize=(6.4, 4.0), layout="constrained")
    axes = figure.add_subplot()
    series = study.series.split("=")[0]
    for name in dict.fromkeys(row[series] for row in rows):
        curve = [row for row in rows if row[series] == name]
        x = [float(row[study.key]) for row in curve]
        median, slowest, fastest = (
            [(int(row["facets"]) + int(row["collisions"])) / float(row[seconds]) / 1e6 for row in curve]
            for seconds in ("median_seconds", "max_seconds", "min_seconds")
        )
        (line,) = axes.plot(x, median, marker="o", label=name)
        axes.fill_between(x, slowest, fastest, color=line.get_color(), alpha=0.2, linewidth=0)
    if study.key == "threads":
        axes.axline(
            (0, 0),
            (float(rows[0]["threads"]), float(rows[0]["events_per_second"]) / 1e6),
            color="grey",
            linestyle=":",
            label="in proportion",
        )
        axes.set_xticks(sorted({float(row["threads"]) for row in rows}))
    else:
        axes.set_xscale("log")
    axes.set(xlabel=study.label, ylabel="million events a second", title=title)
    axes.set_ylim(bottom=0)
    axes.grid(alpha=0.3)
    axes.legend(title=series)
    figure.savefig(image, dpi=110)


def count(text: str) -> int:
    if not 1 <= float(text) <= 1e15:
        raise ValueError(text)
    return int(float(text))


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/sweep", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("study", choices=STUDIES)
    add("--deck", type=Path, help="your own deck (default: a benchmark deck, under the mini-app model)")
    add("--values", metavar="A,B,C", help="the block sizes, table sizes or counts of threads")
    add("--particles", type=count, help="default: in proportion to the threads")
    add("--threads", type=count, default=len(os.sched_getaffinity(0)), help="default: every core")
    add("--plot", type=Path, metavar="FILE", help="default: STUDY.png. The rows go beside it, as .csv")
    add("--program", type=Path, default=ROOT / "build" / "bin" / "neutral", help="default: build/bin/neutral")
    arguments, further = parser.parse_known_args()

    study = STUDIES[arguments.study]
    particles = arguments.particles or study.particles_per_thread * arguments.threads
    values = arguments.values or ",".join(map(str, default_values(study, particles, arguments.threads)))
    image = arguments.plot or Path(f"{arguments.study}.png")
    table = image.with_suffix(".csv")
    deck = arguments.deck or ROOT / "data" / study.deck
    settings = [f"run.particles={particles}", f"run.threads={arguments.threads}"]
    if arguments.deck is None:
        settings += ["run.physics=miniapp", *study.settings]
    command = [arguments.program, "sweep", deck, "--vary", study.series, "--vary", f"{study.key}={values}"]
    command += ["--csv", table, *(word for setting in settings for word in ("--set", setting)), *further]
    status = subprocess.run(command, check=False).returncode
    if status != 0:
        return status

    with table.open(newline="") as file:
        rows = list(csv.DictReader(file))
    threads = "" if study.key == "threads" else f", {arguments.threads} threads"
    plot(study, rows, f"{deck.stem}, {particles:,} particles{threads}", image)
    print(f"Wrote {table} and {image}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

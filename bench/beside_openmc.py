"""Runs decks in neutral and in OpenMC, in turns on one core, and compares their speed and their heating.

The figure of merit is 1 / (relative error^2 x time), for the median cell among those that neutral scores in.
It is given only where the median error is under 25% in both programs, since a larger one does not yet fall as
1 / sqrt(histories). With analog capture it equals the ratio of histories per second.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

import h5py
import numpy as np
import openmc_model
import tomllib
from numpy.typing import NDArray
from openmc_model import AXES, Deck, Result

ROOT = Path(__file__).resolve().parent.parent
PROBLEMS = ["water_cube", "blanket_slab", "iron_duct", "teaching_pile"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decks", nargs="*", type=Path, default=[ROOT / f"data/openmc/{name}.toml" for name in PROBLEMS])
    parser.add_argument("--openmc", type=Path, required=True, help="OpenMC's program")
    parser.add_argument("--neutral", type=Path, default=ROOT / "build/bin/neutral")
    library = os.environ.get("OPENMC_CROSS_SECTIONS")
    parser.add_argument("--cross-sections", type=Path, default=library, required=not library)
    parser.add_argument("--cells", type=int, help="on each axis, in place of the deck's mesh")
    parser.add_argument("--particles", type=float, default=1e6)
    parser.add_argument("--openmc-particles", type=float, default=1e5, help="fewer, since it is slower")
    parser.add_argument("--batches", type=int, default=200, help="many, for steady errors; each takes a mesh")
    parser.add_argument("--repeat", type=int, default=3, help="the median time is taken")
    parser.add_argument("--openmc-implicit", action="store_true", help="turn on OpenMC's survival biasing")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="passed to neutral")
    return parser.parse_args()


def run_neutral(arguments: argparse.Namespace, path: Path, deck: Deck, folder: Path) -> Result:
    changes = [f"particles={arguments.particles:.0f}", f"batches={arguments.batches}", "threads=1", *arguments.set]
    if arguments.cells:
        changes += [f"mesh.{a}={{from={m['from']},to={m['to']},cells={m['cells']}}}" for a, m in deck["mesh"].items()]
    command = [arguments.neutral, "run", path, "--json", "--cross-sections", arguments.cross_sections]
    command += [word for change in changes for word in ("--set", change)]

    # All but the transport in a run of next to no particles: deck, library, tables and mesh.
    brief = json.loads(
        subprocess.check_output([*command[:6], "--particles", "16", "--threads", "1", "--output", "none"])
    )
    loading_seconds = brief["total_seconds"] - brief["transport_seconds"]

    summary = json.loads(subprocess.check_output([*command, "--output", folder / "neutral.h5"]))
    with h5py.File(folder / "neutral.h5") as file:
        heating = file["tallies/energy_deposition"]
        return Result(
            heating["mean"][:].ravel(), heating["std_err"][:].ravel(), summary["transport_seconds"], loading_seconds
        )


def median_error(result: Result, cells: NDArray[np.bool_]) -> float:
    """Relative, and 1 in a cell with no score."""
    mean = np.abs(result.mean[cells])
    return float(np.median(np.divide(result.std_err[cells], mean, out=np.ones_like(mean), where=mean > 0)))


def compare(arguments: argparse.Namespace, path: Path, folder: Path) -> str:
    deck = tomllib.loads(path.read_text())
    if arguments.cells:
        ends = {axis: openmc_model.edges(deck, axis) for axis in AXES}
        deck["mesh"] = {axis: {"from": e[0], "to": e[-1], "cells": arguments.cells} for axis, e in ends.items()}
    counts = [int(arguments.particles), int(arguments.openmc_particles) // arguments.batches * arguments.batches]
    runs = [
        (
            run_neutral(arguments, path, deck, folder),
            openmc_model.run(
                arguments.openmc.resolve(),
                deck,
                arguments.cross_sections,
                folder,
                counts[1],
                arguments.batches,
                arguments.openmc_implicit,
            ),
        )
        for _ in range(arguments.repeat)
    ]
    seconds = [statistics.median(pair[n].transport_seconds for pair in runs) for n in (0, 1)]
    loading = [statistics.median(pair[n].loading_seconds for pair in runs) for n in (0, 1)]
    rates = [count / spent for count, spent in zip(counts, seconds, strict=True)]
    ours, theirs = runs[-1]
    errors = [median_error(result, ours.mean != 0) for result in (ours, theirs)]
    merit = f"{errors[1] ** 2 * seconds[1] / (errors[0] ** 2 * seconds[0]):.1f}" if max(errors) < 0.25 else "-"
    return (
        f"| {path.stem} | {rates[0]:,.0f} | {rates[1]:,.0f} | {rates[0] / rates[1]:.1f} | {merit} "
        f"| {ours.mean.sum() / theirs.mean.sum():.4f} | {loading[0]:.3f} | {loading[1]:.3f} |"
    )


def main() -> None:
    arguments = parse_arguments()
    print("| deck | histories/s | OpenMC's | ratio | ratio of merit | ratio of heating | set-up, s | OpenMC's |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for path in arguments.decks:
            print(compare(arguments, path, Path(folder)), flush=True)


if __name__ == "__main__":
    main()

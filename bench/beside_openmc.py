"""Runs decks in neutral and in OpenMC, in turns on one core, and compares their speed and their heating.

The figure of merit is 1 / (relative error^2 x time), for the median cell among those that both programs score in.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
import tomllib
from pathlib import Path

import h5py
import numpy as np
import openmc_model
from openmc_model import AXES, Deck, Result

ROOT = Path(__file__).resolve().parent.parent
PROBLEMS = ["water_cube", "blanket_slab", "iron_duct", "teaching_pile"]
BATCHES = 16


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decks", nargs="*", type=Path, default=[ROOT / f"data/openmc/{name}.toml" for name in PROBLEMS])
    parser.add_argument("--openmc", type=Path, required=True, help="OpenMC's program")
    parser.add_argument("--neutral", type=Path, default=ROOT / "build/bin/neutral")
    library = os.environ.get("OPENMC_CROSS_SECTIONS")
    parser.add_argument("--cross-sections", type=Path, default=library, required=not library)
    parser.add_argument("--cells", type=int, help="on each axis, in place of the deck's mesh")
    parser.add_argument("--particles", type=float, default=1e5, help="for each program")
    parser.add_argument("--repeat", type=int, default=3, help="the median time is taken")
    parser.add_argument("--openmc-implicit", action="store_true", help="turn on OpenMC's survival biasing")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="passed to neutral")
    return parser.parse_args()


def run_neutral(arguments: argparse.Namespace, path: Path, deck: Deck, folder: Path) -> Result:
    changes = [f"particles={arguments.particles:.0f}", f"batches={BATCHES}", "threads=1", *arguments.set]
    if arguments.cells:
        changes += [f"mesh.{a}={{from={m['from']},to={m['to']},cells={m['cells']}}}" for a, m in deck["mesh"].items()]
    command = [arguments.neutral, "run", path, "--json", "--cross-sections", arguments.cross_sections]
    command += [word for change in changes for word in ("--set", change)]

    # All that a run of next to no particles takes, on the deck's own mesh: more than OpenMC counts as loading.
    started = time.perf_counter()
    subprocess.run([*command[:6], "--particles", "16", "--threads", "1", "--output", "none"], stdout=subprocess.DEVNULL, check=True)
    loading_seconds = time.perf_counter() - started

    summary = json.loads(subprocess.check_output([*command, "--output", folder / "neutral.h5"]))
    with h5py.File(folder / "neutral.h5") as file:
        heating = file["tallies/energy_deposition"]
        return Result(heating["mean"][:].ravel(), heating["std_err"][:].ravel(), summary["transport_seconds"], loading_seconds)


def compare(arguments: argparse.Namespace, path: Path, folder: Path) -> str:
    deck = tomllib.loads(path.read_text())
    if arguments.cells:
        ends = {axis: openmc_model.edges(deck, axis) for axis in AXES}
        deck["mesh"] = {axis: {"from": e[0], "to": e[-1], "cells": arguments.cells} for axis, e in ends.items()}
    particles = int(arguments.particles)
    runs = [
        (
            run_neutral(arguments, path, deck, folder),
            openmc_model.run(arguments.openmc.resolve(), deck, arguments.cross_sections, folder, particles, BATCHES, arguments.openmc_implicit),
        )
        for _ in range(arguments.repeat)
    ]
    seconds = [statistics.median(pair[n].transport_seconds for pair in runs) for n in (0, 1)]
    loading = [statistics.median(pair[n].loading_seconds for pair in runs) for n in (0, 1)]
    ours, theirs = runs[-1]
    scored = (ours.std_err > 0) & (theirs.std_err > 0)
    errors = [result.std_err[scored] / np.abs(result.mean[scored]) for result in (ours, theirs)]
    merits = [1 / (np.median(error) ** 2 * spent) for error, spent in zip(errors, seconds, strict=True)]
    return (
        f"| {path.stem} | {particles / seconds[0]:,.0f} | {particles / seconds[1]:,.0f} | {seconds[1] / seconds[0]:.1f} "
        f"| {merits[0] / merits[1]:.1f} | {ours.mean.sum() / theirs.mean.sum():.4f} | {loading[0]:.3f} | {loading[1]:.3f} |"
    )


def main() -> None:
    arguments = parse_arguments()
    print("| deck | histories/s | OpenMC's | ratio | ratio of merit | ratio of heating | loading, s | OpenMC's |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for path in arguments.decks:
            print(compare(arguments, path, Path(folder)), flush=True)


if __name__ == "__main__":
    main()

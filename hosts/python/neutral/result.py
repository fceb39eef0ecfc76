"""Reads the HDF5 files that the program and `run` write."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from neutral.errors import InputError
from neutral.problem import File
from neutral.reports import CellTally, Estimate, Floats, ZoneTally

FORMAT_VERSION = 1


class Result:
    """A result file. Tallies are read when they are asked for, so it stays open until `close` or the end of `with`."""

    def __init__(self, file: File) -> None:
        self._name = os.fspath(file)
        Path(file).open("rb").close()  # for Python's own error, which is clearer than HDF5's
        try:
            self._file = h5py.File(file, "r")
        except OSError as error:
            raise InputError(f"{self._name}: is not a whole HDF5 file: {error}") from None
        version = self._file.attrs.get("format_version")
        if version != FORMAT_VERSION or "time/edges" not in self._file or "mesh" not in self._file:
            self.close()
            raise InputError(f"{self._name}: is not a result of neutral in format {FORMAT_VERSION}.")

        self.edges: tuple[Floats, ...] = tuple(edges[...] for _, edges in sorted(self._file["mesh"].items()))
        """Of x, y and any z."""
        self.time_edges: Floats = self._file["time/edges"][...]
        self.deck: str = self._file["deck"].asstr()[()]
        """The deck as run, in TOML."""
        self.scores: tuple[str, ...] = tuple(self._file.get("tallies", ()))
        self.zones: dict[str, tuple[str, ...]] = {
            name: tuple(score for score, member in zone.items() if isinstance(member, h5py.Group))
            for name, zone in self._file.get("zones", {}).items()
        }
        """The scores of each zone."""
        self.steps: tuple[int, ...] = tuple(sorted(map(int, self._file.get("steps", ()))))
        """Those that have tallies of their own, counted from 1."""

    def tally(self, score: str = "energy_deposition", step: int | None = None) -> CellTally:
        """A score in each cell, summed over the run or for one step."""
        self._require("score", score, self.scores)
        group = self._file["tallies" if step is None else self._step(step)][score]
        return CellTally(score, units_of(group), self.edges, *estimates_of(group))

    def zone_tally(self, zone: str, score: str, step: int | None = None) -> ZoneTally:
        """A score of a zone, summed over the run or for one step."""
        self._require("zone", zone, self.zones)
        self._require("score in that zone", score, self.zones[zone])
        whole = self._file["zones"][zone]
        group = (whole if step is None else self._file[self._step(step)]["zones"][zone])[score]
        edges = whole["group_edges"][...] if "group_edges" in whole else None
        nuclides = tuple(whole["nuclides"].asstr()) if "nuclides" in whole else ()
        mean, std_err = estimates_of(group["total"])
        total = Estimate(float(mean), None if std_err is None else float(std_err))
        return ZoneTally(zone, score, units_of(group), edges, nuclides, *estimates_of(group), total)

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> "Result":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _step(self, step: int) -> str:
        if step not in self.steps:
            held = f"It has steps 1 to {self.steps[-1]}." if self.steps else "Run with tallies.each_step = true."
            raise InputError(f"{self._name}: has no step {step!r}. {held}")
        return f"steps/{step}"

    def _require(self, kind: str, name: str, held: Iterable[str]) -> None:
        if not self._file:
            raise ValueError(f"{self._name}: the result is closed.")
        if name not in held:
            raise InputError(f"{self._name}: {name!r} is no {kind}. It has {', '.join(held) or 'none'}.")


def estimates_of(group: Any) -> tuple[Floats, Floats | None]:
    return np.asarray(group["mean"]), np.asarray(group["std_err"]) if "std_err" in group else None


def units_of(group: Any) -> str:
    units = group["mean"].attrs["units"]
    return units.decode() if isinstance(units, bytes) else str(units)

"""What a solver, or a result file, hands back."""

from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

PARTICLE = np.dtype(
    [
        ("position", np.float64, 3),
        ("direction", np.float64, 3),
        ("energy", np.float64),
        ("weight", np.float64),
        ("cell", np.int64, 3),
        ("batch", np.int64),
        ("wait", np.float64),
        ("identity", np.uint64, 2),
    ]
)
"""A particle as a NumPy record. Vectors and `cell` are in the order x, y, z."""


class Estimate(NamedTuple):
    """A mean over batches, and its standard error where there is more than one batch."""

    mean: float
    std_err: float | None

    def __str__(self) -> str:
        return f"{self.mean:.6g}" + ("" if self.std_err is None else f" +- {self.std_err:.2g}")


@dataclass(frozen=True)
class Totals:
    """Sums over the mesh, in eV, metres and neutrons."""

    energy_deposition: Estimate
    track_length: Estimate
    absorption: Estimate
    leakage: Estimate
    leakage_by_face: dict[str, Estimate]


@dataclass(frozen=True)
class Ledger:
    """Where the particles' weight or energy went: end = start + born + collisions + games - leaked - cutoff."""

    start: float
    born: float
    collisions: float
    leaked: float
    cutoff: float
    games: float
    end: float


@dataclass(frozen=True)
class StepReport:
    """A step's counts, its wall time, its ledgers in neutrons and eV, and its totals."""

    facets: int
    collisions: int
    alive: int
    seconds: float
    weight: Ledger
    energy: Ledger
    totals: Totals


@dataclass(frozen=True, eq=False)
class CellTally:
    """A score in each cell. Arrays have the shape (z, y, x) or (y, x), and `edges` are those of x, y and any z."""

    score: str
    units: str
    edges: tuple[Floats, ...]
    mean: Floats
    std_err: Floats | None

    @property
    def volumes(self) -> Floats:
        """Of the cells, in m^3; in 2D, for a metre of depth."""
        return reduce(np.multiply.outer, (np.diff(edges) for edges in reversed(self.edges)))


@dataclass(frozen=True, eq=False)
class ZoneTally:
    """One score of a zone. Arrays have the shape (nuclide, group), without the axes that it is not split by."""

    zone: str
    score: str
    units: str
    group_edges: Floats | None
    nuclides: tuple[str, ...]
    mean: Floats
    std_err: Floats | None
    total: Estimate


class Observation(NamedTuple):
    """A particle just after an event, or at its birth or the step's start, where `event` is None."""

    particle: np.void
    event: Literal["facet", "collision", "census", "finished"] | None
    elapsed: float
    """Seconds since its first observation in this step."""
    last: bool


def totals_from(tree: dict[str, Any]) -> Totals:
    faces = {face: Estimate(**leaked) for face, leaked in tree.pop("leakage_by_face").items()}
    return Totals(**{name: Estimate(**total) for name, total in tree.items()}, leakage_by_face=faces)


def report_from(tree: dict[str, Any]) -> StepReport:
    ledgers = tree.pop("ledger")
    weight, energy = Ledger(**ledgers["weight"]), Ledger(**ledgers["energy"])
    return StepReport(weight=weight, energy=energy, totals=totals_from(tree.pop("totals")), **tree)


def zone_tally_from(zone: str, tree: dict[str, Any]) -> ZoneTally:
    edges = np.array(tree["group_edges"]) if tree["group_edges"] else None
    estimates = np.array(tree["mean"]), None if tree["std_err"] is None else np.array(tree["std_err"])
    total = Estimate(**tree["total"])
    return ZoneTally(zone, tree["score"], tree["units"], edges, tuple(tree["nuclides"]), *estimates, total)

"""The solver that a host code steps."""

from __future__ import annotations

import operator
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neutral import _core, _deck, _particles
from neutral._arrays import Arrays, CellOutput, CellValues
from neutral._deck import AnyProblem, encoded
from neutral._ranks import Comm, ranks_of
from neutral.errors import InputError
from neutral.options import Options
from neutral.problem import File, Score
from neutral.reports import (
    PARTICLE,
    CellTally,
    Floats,
    Observation,
    StepReport,
    Totals,
    ZoneTally,
    report_from,
    totals_from,
    zone_tally_from,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

NO_MATERIAL = -1

# In the order of the library's enumerations.
Per: TypeAlias = Literal["cell", "volume", "mass"]
Period: TypeAlias = Literal["last_step", "run"]


class Stream(Protocol):
    """A stream of CuPy."""

    @property
    def ptr(self) -> int: ...


class Solver:
    """Moves neutrons through one step at a time. Each solver serves one thread at a time, and releases the GIL.

    `problem` is a `Problem`, a dictionary with a deck's keys, or the name of a deck. `options` are those of its [run]
    table, and `overrides` replace any other values, as {"sources.0.energy": 2e6} does. `plugins` are shared libraries.

    With `comm`, all its ranks make the solver and call its methods together, except `totals`, `zone_tally` and
    `census`. If `parallel` is "decomposed", `block` is this rank's cells, as the slices that would pick them from an
    array of the whole mesh.

    On a GPU, work is queued on `stream`, or on one of the solver's own. `observer` is called after every event, which
    implies the tracker "histories" on one thread.
    """

    materials: tuple[str, ...]
    """Their names, in the order in which `set_materials` counts them."""
    edges: tuple[Floats, ...]
    """Of the cells that arrays cover, along x, y and any z."""
    shape: tuple[int, ...]
    """Of an array with a value for each of those cells: (z, y, x) or (y, x)."""
    block: tuple[slice, ...]
    """Where those cells lie in an array of the whole mesh."""
    time_edges: Floats
    """Of the problem's own steps; 0 and infinity if it has none."""
    config: dict[str, Any]
    """The options, with every "auto" settled."""

    def __init__(
        self,
        problem: AnyProblem,
        *,
        overrides: Mapping[str, Any] | None = None,
        comm: Comm = None,
        block: Sequence[slice] | None = None,
        stream: Stream | int | None = None,
        observer: Callable[[Observation], object] | None = None,
        plugins: File | Sequence[File] = (),
        **options: Unpack[Options],
    ) -> None:
        def arguments() -> tuple[object, ...]:
            self._observer = None if observer is None else _particles.observing(observer)  # the library does not own it
            return deck, [] if block is None else _bounds(block, deck.shape()), _address(stream), stream, self._observer

        self._ranks = ranks_of(comm)
        deck = _deck.read(problem, overrides, options, plugins, self._ranks, hosted=True)
        core = self._ranks.call(_core.Solver, arguments)

        self.materials = tuple(deck.materials())
        self.edges = tuple(core.edges(axis).view(np.float64) for axis in range(len(deck.shape())))
        self.shape = tuple(len(edges) - 1 for edges in reversed(self.edges))
        self.block = tuple(slice(*core.block(axis)) for axis in reversed(range(len(self.shape))))
        self.time_edges = deck.time_edges().view(np.float64)
        self.config = core.config()
        self._core: _core.Solver | None = core
        self._arrays = Arrays(self.shape, self.config["device"], _address(stream))
        self._lock = threading.Lock()

    def set_density(self, density: CellValues) -> None:
        """Copies a density for every cell, in kg/m^3. Void cells stay void."""
        with self._library() as core:
            self._ranks.call(core.set_density, lambda: (self._arrays.readable("set_density", density),))

    def set_materials(self, material: CellValues, density: CellValues) -> None:
        """Copies a material, as an index into `materials` or `NO_MATERIAL`, and a density for every cell."""

        def check() -> tuple[object, ...]:
            indices = self._arrays.readable("set_materials: material", material, np.int32)
            return indices, self._arrays.readable("set_materials: density", density)

        with self._library() as core:
            self._ranks.call(core.set_materials, check)

    def set_mixture(self, parts: Mapping[str, tuple[CellValues, CellValues]]) -> None:
        """Copies a volume fraction and its own density for each material, which must have `mixes=True`.

        A cell's fractions add up to at most 1, and the rest of it is void.
        """

        def check() -> tuple[object, ...]:
            checked = [
                (
                    encoded(name),
                    self._arrays.readable(f"set_mixture: fraction of {name}", fraction),
                    self._arrays.readable(f"set_mixture: density of {name}", density),
                )
                for name, (fraction, density) in parts.items()
            ]
            return (checked,)

        with self._library() as core:
            self._ranks.call(core.set_mixture, check)

    def set_source(self, source: int, strength: CellValues, per: Per = "volume") -> None:
        """Copies the neutrons a second (for a pulse, the neutrons) in every cell, for a source that has a `shape`."""

        def check() -> tuple[object, ...]:
            index = operator.index(source)
            if abs(index) >= 2**63:
                raise InputError(f"set_source: source is {index}, which is no source's index.")
            return index, self._arrays.readable("set_source", strength), _choice("per", per, Per)

        with self._library() as core:
            self._ranks.call(core.set_source, check)

    def add_particles(
        self,
        position: ArrayLike,
        direction: ArrayLike,
        energy: ArrayLike,
        weight: ArrayLike = 1.0,
        wait: ArrayLike = 0.0,
    ) -> None:
        """Adds particles that set out `wait` seconds into the next step, each for `weight` neutrons.

        The last axis of `position` and `direction` is x, y, z. The arguments are broadcast against each other.
        If that step is undone they wait for the next, unless this is called again, which replaces them.
        """

        def check() -> tuple[object, ...]:
            return (_particles.births(len(self.shape), position, direction, energy, weight, wait),)

        with self._library() as core:
            self._ranks.call(core.add_particles, check)

    def advance(self, dt: float, progress: Callable[[float], object] | None = None) -> StepReport:
        """Takes the step [time, time + dt). An infinite `dt` is a steady solve.

        `progress` is told the share that is done. An exception from it, or Ctrl-C, abandons the step.
        """
        with self._library() as core:
            return report_from(self._ranks.call(core.advance, lambda: (float(dt), progress)))

    def take_steps(self, progress: Callable[[float], object] | None = None) -> list[StepReport]:
        """Takes those of the problem's own steps that come after `time`, which must be one of `time_edges`.

        If it is interrupted, it keeps the steps that it has finished, and another call takes the rest.
        """
        with self._library() as core:
            return [report_from(step) for step in core.take_steps(progress)]

    def undo_step(self) -> None:
        """Takes back the last step, once. The next step draws the same random numbers."""
        with self._library() as core:
            core.undo_step()

    def add_energy_deposition(
        self, heat: CellOutput, scale: float = 1.0, per: Per = "cell", *, material: str | None = None
    ) -> None:
        """Adds the last step's deposit in eV, times `scale`, to `heat`; or only the share of a material that mixes."""

        def check() -> tuple[object, ...]:
            cells = self._arrays.writable("add_energy_deposition", heat)
            return cells, float(scale), _choice("per", per, Per), None if material is None else encoded(material)

        with self._library() as core:
            self._ranks.call(core.add_energy_deposition, check)

    def tally(self, score: Score = "energy_deposition", period: Period = "run") -> CellTally:
        """A score in each cell, with its error, in new NumPy arrays."""
        with self._library() as core:
            found = self._ranks.call(core.tally, lambda: (_deck.score_number(score), _choice("period", period, Period)))
        return self._cell_tally(*found)

    def material_tally(self, material: str, period: Period = "run") -> CellTally:
        """The share of the energy deposited in each cell that went to one material that mixes."""
        with self._library() as core:
            found = self._ranks.call(
                core.material_tally, lambda: (encoded(material), _choice("period", period, Period))
            )
        return self._cell_tally(*found)

    def zone_tally(self, zone: str, score: Score, period: Period = "run") -> ZoneTally:
        """A score of a zone, by nuclide and energy group where it is split by them, and their total."""
        with self._library() as core:
            tree = core.zone_tally(encoded(zone), _deck.score_number(score), _choice("period", period, Period))
        return zone_tally_from(zone, tree)

    def totals(self, period: Period = "run") -> Totals:
        """Sums over the mesh, with their errors."""
        with self._library() as core:
            return totals_from(core.totals(_choice("period", period, Period)))

    def census(self) -> NDArray[np.void]:
        """A copy of this rank's particles, as records of `PARTICLE`. Each batch stands for the whole source."""
        with self._library() as core:
            return core.census().view(PARTICLE)

    def checkpoint(self) -> bytes:
        """What `restart` needs; under MPI, this rank's piece of it."""
        with self._library() as core:
            return core.checkpoint()

    def restart(self, pieces: bytes | Iterable[bytes]) -> None:
        """Goes on from a checkpoint. If ranks or blocks have changed, every rank passes the pieces of all."""

        def check() -> tuple[object, ...]:
            return (bytes(pieces) if isinstance(pieces, bytes | bytearray | memoryview) else b"".join(pieces),)

        with self._library() as core:
            self._ranks.call(core.restart, check)

    def write_checkpoint(self, file: File) -> None:
        """Writes one file, also under MPI. A failed write leaves the old one."""
        with self._library() as core:
            self._ranks.call(core.write_checkpoint, lambda: (_deck.file_name("write_checkpoint", file),))

    def read_checkpoint(self, file: File) -> None:
        """Goes on from a file of `write_checkpoint`, on any number of ranks."""
        with self._library() as core:
            self._ranks.call(core.read_checkpoint, lambda: (_deck.file_name("read_checkpoint", file),))

    @property
    def time(self) -> float:
        """The clock, in seconds."""
        with self._library() as core:
            return core.time()

    @property
    def steps_taken(self) -> int:
        with self._library() as core:
            return core.steps_taken()

    def close(self) -> None:
        """Frees the solver's memory now, and not when it is collected."""
        if self._core is not None:
            with self._library():
                self._core = None
                self._ranks = ranks_of(None)

    def __enter__(self) -> Solver:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _cell_tally(self, score: str, units: str, *memory: NDArray[np.uint8]) -> CellTally:
        mean, std_err = (values.view(np.float64) for values in memory)
        errors = std_err.reshape(self.shape) if std_err.size else None
        return CellTally(score, units, self.edges, mean.reshape(self.shape), errors)

    @contextmanager
    def _library(self) -> Iterator[_core.Solver]:
        # Waiting would hang a callback that calls its own solver.
        if self._lock.locked():
            raise RuntimeError("the solver is in the middle of a call, from another thread or around this callback.")
        with self._lock:
            if self._core is None:
                raise ValueError("the solver is closed.")
            yield self._core


def _choice(name: str, word: str, words: Any) -> int:
    if word not in get_args(words):
        raise InputError(f"{name}: is {word!r}, but must be {' or '.join(map(repr, get_args(words)))}.")
    return get_args(words).index(word)


def _address(stream: Stream | int | None) -> int:
    address = operator.index(stream if isinstance(stream, int) else 0 if stream is None else stream.ptr)
    if not 0 <= address < 2**64:
        raise InputError(f"stream: is {address}, which is no address.")
    return address


def _bounds(block: Sequence[slice], shape: Sequence[int]) -> list[tuple[int, int]]:
    """The first cell and the one past the last, along x, y and any z."""
    if len(block) != len(shape) or not all(isinstance(part, slice) and part.step in (None, 1) for part in block):
        raise InputError(f"block: is {block!r}, but must be {len(shape)} slices with no step, as np.s_ makes them.")
    if any(abs(end or 0) > cells for part, cells in zip(block, shape, strict=True) for end in (part.start, part.stop)):
        raise InputError(f"block: is {block!r}, but must lie inside the mesh, whose shape is {tuple(shape)}.")
    return [part.indices(cells)[:2] for part, cells in zip(block, shape, strict=True)][::-1]

"""Particles, as the library lays them out."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neutral.errors import InputError
from neutral.reports import PARTICLE, Floats, Observation

EVENTS: tuple[Any, ...] = ("facet", "collision", "census", "finished", None)


def births(dimensions: int, position: ArrayLike, direction: ArrayLike, *scalars: ArrayLike) -> Floats:
    """A row for each particle: its position, direction, energy, weight and wait."""
    positions, directions, *others = (np.asarray(part, np.float64) for part in (position, direction, *scalars))
    if positions.shape[-1:] not in ((dimensions,), (3,)) or directions.shape[-1:] != (3,):
        raise InputError(
            f"add_particles: position has the shape {positions.shape} and direction {directions.shape}, "
            f"but their last axes must have {dimensions} and 3 numbers."
        )
    counts = [positions.shape[:-1], directions.shape[:-1], *(part.shape for part in others)]
    try:
        rows = np.zeros((*np.broadcast_shapes(*counts), 9))
    except ValueError:
        raise InputError(f"add_particles: the arguments are for {counts} particles, which do not broadcast.") from None
    rows[..., : positions.shape[-1]] = positions
    rows[..., 3:6] = directions
    for column, values in enumerate(others, 6):
        rows[..., column] = values
    return rows.reshape(-1, 9)


def observing(observer: Callable[[Observation], object]) -> Callable[[bytes, int, float, bool], None]:
    def observe(particle: bytes, event: int, elapsed: float, last: bool) -> None:
        observer(Observation(np.frombuffer(particle, PARTICLE)[0], EVENTS[event], elapsed, last))

    return observe

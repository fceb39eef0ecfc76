"""The names and types of the options, for type checkers and editors. The deck reader checks their values."""

from os import PathLike
from typing import Literal, TypedDict


class Options(TypedDict, total=False):
    """A deck's [run] table. A count may be written as 1e6."""

    physics: Literal["standard", "miniapp"]
    particles: float
    batches: int
    seed: int
    rng: str
    capture: Literal["auto", "analog", "implicit"]
    census_particles: float
    energy_floor: float
    table_points: float
    max_events: float
    tracker: str
    block_size: int
    layout: Literal["auto", "aos", "soa", "aosoa"]
    lane_width: int
    lookup: str
    tally: Literal["auto", "atomic", "private"]
    schedule: Literal["dynamic", "static"]
    device: str
    simd: str
    threads: int
    parallel: Literal["replicated", "decomposed"]
    cross_sections: str | PathLike[str]

    # These are for `run`. A solver has calls of its own.
    checkpoint: str | PathLike[str]
    checkpoint_interval: float
    restart: str | PathLike[str]

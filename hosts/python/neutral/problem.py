"""A problem as objects. Each is a table of the deck, with the same keys, defaults and rules.

Units are metres, seconds, kg/m^3, kelvin and eV. Nothing is checked until a solver is made. A material with
`mixes=True` may share cells with others: see `Solver.set_mixture`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import Any, ClassVar, Literal, TypeAlias

from numpy.typing import NDArray

from neutral.options import Options

File: TypeAlias = str | PathLike[str]
Numbers: TypeAlias = Sequence[float] | NDArray[Any]
Face: TypeAlias = Literal["x_min", "x_max", "y_min", "y_max", "z_min", "z_max"]
Score: TypeAlias = str | int
"""A name such as "energy_deposition" or "fluence", or an ENDF reaction as 102 or "mt102"."""


@dataclass(slots=True)
class Even:
    """An axis of equal cells, which are tracked faster than a list of edges."""

    from_: float
    to: float
    cells: int


@dataclass(slots=True)
class Mesh:
    """Each axis is `Even`, or rising edges. Without `z` it is a prism infinite in z, and volumes are per metre."""

    x: Even | Numbers
    y: Even | Numbers
    z: Even | Numbers | None = None


@dataclass(slots=True)
class Dataset:
    """A value for each cell, in an HDF5 file."""

    file: File
    dataset: str


@dataclass(slots=True)
class Table:
    """A cross section, linear between its points."""

    energy: Numbers
    barns: Numbers


@dataclass(slots=True)
class Nucleus:
    """A nucleus at rest that scatters elastically. A cross section is in barns, a table, a file or "miniapp"."""

    mass_ratio: float
    scatter: float | Table | File | None = None
    capture: float | Table | File | None = None
    atoms: float | None = None
    """Its proportion in a `Mixture`."""
    mixes: bool | None = None


@dataclass(slots=True)
class Mixture:
    """Several nuclei."""

    components: Sequence[Nucleus]
    mixes: bool | None = None


@dataclass(slots=True)
class OneSpeed:
    """Isotropic scattering with no change of energy, and absorption, in m^2/kg."""

    _under: ClassVar[str] = "one_speed"
    scatter: float | None = None
    absorb: float | None = None
    mixes: bool | None = None


@dataclass(slots=True)
class Evaluated:
    """A material from the library that the option `cross_sections`, or OPENMC_CROSS_SECTIONS, names."""

    nuclides: Mapping[str, float] | None = None
    _: KW_ONLY
    elements: Mapping[str, float] | None = None
    enrichment: Mapping[str, float] | None = None
    fractions: Literal["atom", "mass"] | None = None
    temperature: float | None = None
    mixes: bool | None = None


@dataclass(slots=True)
class Sphere:
    """A disc on a 2D mesh."""

    centre: Numbers
    radius: float


@dataclass(slots=True)
class Cylinder:
    """By default it is endless, along z."""

    centre: Numbers
    radius: float
    axis: Literal["x", "y", "z"] | Numbers | None = None
    length: float | None = None


@dataclass(slots=True)
class Region:
    """Fills the cells whose centres are in a box, a sphere or a cylinder; with none of them, the whole mesh."""

    material: str
    density: float | Dataset | None = None
    _: KW_ONLY
    lower: Numbers | None = None
    upper: Numbers | None = None
    sphere: Sphere | None = None
    cylinder: Cylinder | None = None


@dataclass(slots=True)
class Watt:
    """Density in proportion to exp(-E / a) sinh(sqrt(b E))."""

    _under: ClassVar[str] = "watt"
    a: float
    b: float


@dataclass(slots=True)
class Gaussian:
    """A normal distribution of energy."""

    _under: ClassVar[str] = "gaussian"
    mean: float
    sigma: float


@dataclass(slots=True)
class Histogram:
    """Even within each bin, with a probability for each."""

    _under: ClassVar[str] = "histogram"
    edges: Numbers
    probabilities: Numbers


@dataclass(slots=True)
class Cosine:
    """Directions with density 2 mu about a vector."""

    cosine: Numbers


@dataclass(slots=True)
class Source:
    """A point, a box, or a shape by cell. It is a pulse of `neutrons` at `time`, or has a `rate`."""

    energy: float | Watt | Gaussian | Histogram
    _: KW_ONLY
    point: Numbers | None = None
    lower: Numbers | None = None
    upper: Numbers | None = None
    shape: Dataset | Literal["host"] | None = None
    """With "host", it emits nothing until `Solver.set_source`."""
    direction: Literal["isotropic"] | Numbers | Cosine | None = None
    neutrons: float | None = None
    time: float | None = None
    rate: float | None = None
    start: float | None = None
    stop: float | None = None


@dataclass(slots=True)
class Time:
    """The steps that `run` and `Solver.take_steps` take: `step` and `steps`, or `edges`."""

    step: float | None = None
    steps: int | None = None
    edges: Numbers | None = None


@dataclass(slots=True)
class Response:
    """A factor, such as dose, that is linear between its points and zero beyond them."""

    energy: Numbers
    factor: Numbers


@dataclass(slots=True)
class Zone:
    """A sum over cells, or over faces of the mesh, with its own error bars."""

    name: str
    scores: Sequence[Score] | None = None
    _: KW_ONLY
    lower: Numbers | None = None
    upper: Numbers | None = None
    material: str | None = None
    faces: Sequence[Face] | None = None
    group_edges: Numbers | None = None
    by_nuclide: bool | None = None
    response: Response | File | None = None


@dataclass(slots=True)
class Tallies:
    """What is scored in each cell (by default, energy deposition) and in zones."""

    scores: Sequence[Score] | None = None
    _: KW_ONLY
    zones: Sequence[Zone] | None = None
    each_step: bool | None = None
    cell_errors: bool | None = None


@dataclass(slots=True)
class Problem:
    """A whole deck. Later regions overwrite earlier ones, and cells left over are void."""

    mesh: Mesh
    _: KW_ONLY
    boundary: Mapping[Face, Literal["vacuum", "reflective"]] | None = None
    materials: Mapping[str, Nucleus | Mixture | OneSpeed | Evaluated] | None = None
    regions: Sequence[Region] | None = None
    sources: Sequence[Source] | None = None
    time: Time | None = None
    tallies: Tallies | None = None
    run: Options | None = None

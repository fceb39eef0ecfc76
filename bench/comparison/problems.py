"""The problems that are timed. Those in the mini-app's format run unchanged on both programs."""

import math
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "data"

Box = tuple[float, float, float, float]  # x, y, width and height
Table = list[tuple[float, float]]  # eV and barns
WHOLE: Box = (0.0, 0.0, 1.0, 1.0)
NEAR_VOID = 1e-30


def miniapp_tables() -> tuple[Table, Table]:
    table = [(1e8 * (k / 29999) ** 4 + 0.01, 1000 * (30000 - k) / 29999 + 1) for k in range(1, 30000)]
    return table, table


def resonant_tables() -> tuple[Table, Table]:
    """Scatter and capture on two different grids, with resonances, and more points than the second cache holds."""

    def table(points: int, barns: float, period: float) -> Table:
        logs = (math.log(1e-3) + math.log(1e11) * k / (points - 1) for k in range(points))
        return [(math.exp(u), barns * (1 + 4 * math.sin(u * period) ** 8)) for u in logs]

    return table(120_000, 400.0, 23.0), table(50_000, 100.0, 17.0)


@dataclass(frozen=True)
class Problem:
    name: str
    deck: str
    suffix: str = ".params"
    options: tuple[str, ...] = ("--physics", "miniapp")
    tables: Callable[[], tuple[Table, Table]] = miniapp_tables
    density: tuple[str, ...] = ()  # the range and the extents of a density for each cell

    def with_options(self, name: str, *options: str) -> "Problem":
        return replace(self, name=name, options=options)

    def entry(self, key: str) -> int:
        return int(re.findall(rf"^{key} (\d+)", self.deck, re.MULTILINE)[0])


def deck(name: str) -> Problem:
    return Problem(name, (DATA / f"{name}.params").read_text())


def decks() -> list[Problem]:
    return [deck(name) for name in ("stream", "scatter", "csp", "split")]


def params(cells: tuple[int, int], steps: int, energy: float, source: Box, regions: Sequence[tuple[float, Box]]) -> str:
    def place(box: Box) -> str:
        return "xpos={} ypos={} width={} height={}".format(*box)

    lines = [f"nx {cells[0]}", f"ny {cells[1]}", "dt 1e-7", f"iterations {steps}", "nparticles 1000000"]
    lines += [f"initial_energy {energy}", "visit_dump 0", f"source {place(source)}"]
    lines += [f"problem_{k} density={density} energy=0.0 {place(box)}" for k, (density, box) in enumerate(regions)]
    return "\n".join(lines) + "\n"


def patchwork(count: int, lowest: float, highest: float) -> list[tuple[float, Box]]:
    """Squares whose densities are even in the logarithm."""
    numbers = random.Random(count)
    corners = [(i / count, j / count) for i in range(count) for j in range(count)]
    patches = [(lowest * (highest / lowest) ** numbers.random(), (x, y, 1 / count, 1 / count)) for x, y in corners]
    return [(lowest, WHOLE), *patches]


def untuned() -> list[Problem]:
    """Problems that the library is not tuned on. Keep it so, and they show what a user can expect."""
    middle: Box = (0.3, 0.3, 0.4, 0.4)
    corner: Box = (0.0, 0.0, 0.01, 0.01)
    wall = [(0.05, WHOLE), (30.0, (0.5, 0.0, 0.1, 0.8))]
    return [
        Problem("coarse, thin", params((48, 48), 8, 4e6, middle, [(0.02, WHOLE)])),
        Problem("coarse, thick", params((100, 60), 3, 2e4, middle, [(40.0, WHOLE)])),
        Problem("coarse patchwork", params((120, 120), 4, 1e6, middle, patchwork(12, 0.01, 10.0))),
        Problem("fine patchwork", params((1500, 1100), 2, 2e5, middle, patchwork(7, 0.01, 10.0))),
        Problem("corner source", params((900, 1300), 3, 3e5, corner, wall)),
        Problem(
            "resonant tables", params((600, 600), 2, 5e4, middle, patchwork(3, 3.0, 100.0)), tables=resonant_tables
        ),
    ]


def point_source() -> Problem:
    return Problem("point source, 32^2", params((32, 32), 2, 1e6, (0.51, 0.51, 1e-9, 1e-9), [(2.0, WHOLE)]))


DENSITY_FILE = "density.h5"
BY_CELL = f'{{file="{DENSITY_FILE}",dataset="/density"}}'


def varied_stream(name: str, lowest: float, highest: float) -> Problem:
    stream = deck("stream")
    density = (lowest, highest, stream.entry("ny"), stream.entry("nx"))
    options = (*stream.options, "--set", f"regions.0.density={BY_CELL}")
    return replace(stream, name=name, options=options, density=tuple(map(str, density)))


def varied() -> list[Problem]:
    return [varied_stream("varied, thin", NEAR_VOID, 3 * NEAR_VOID), varied_stream("varied, thick", 0.5, 1.5)]


def varied_cube(name: str, lowest: float, highest: float) -> Problem:
    """Standard physics, since the mini-app model keeps to a plane. A thin one has about the facets of stream."""
    side = 256
    lines = [f"mesh.{axis} = {{ from = 0.0, to = 1.0, cells = {side} }}" for axis in "xyz"]
    lines += [f'boundary.{axis}_{end} = "reflective"' for axis in "xyz" for end in ("min", "max")]
    lines += [
        'materials.medium = { mass_ratio = 100, scatter = "miniapp", capture = 30.0 }',
        f'regions = [{{ material = "medium", density = {BY_CELL} }}]',
        "sources = [{ lower = [0.45, 0.45, 0.45], upper = [0.55, 0.55, 0.55], energy = 1e6 }]",
        "time = { step = 1e-6, steps = 1 }",
        "run = { particles = 1e6, batches = 1 }",
    ]
    return Problem(name, "\n".join(lines), ".toml", (), density=tuple(map(str, (lowest, highest, side, side, side))))


def cubes() -> list[Problem]:
    return [varied_cube("256^3, thin", NEAR_VOID, 3 * NEAR_VOID), varied_cube("256^3, thick", 0.25, 0.75)]


def write_folder(problem: Problem, folder: Path) -> Path:
    """Writes the deck and its tables where both programs look for them, and returns the deck."""
    folder.mkdir(parents=True)
    (folder.parent / "arch.params").write_text("width 1.0\nheight 1.0\nsim_end 10.0\n")
    (folder / "problems").mkdir()
    (folder / "problems" / "neutral.tests").touch()  # upstream's stored answers, which it will not run without
    for name, table in zip(("elastic_scatter.cs", "capture.cs"), problem.tables(), strict=True):
        (folder / name).write_text("".join(f"{energy:.12e} {barns:.12e}\n" for energy, barns in table))
    path = folder / f"deck{problem.suffix}"
    path.write_text(problem.deck)
    return path

"""Runs a deck in OpenMC: boxes of materials given by nuclide, and one isotropic source."""

import os
import subprocess
import xml.etree.ElementTree as ET
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

Deck = dict[str, Any]
Array = NDArray[np.float64]
AXES = "xyz"
CM = 100.0


@dataclass
class Result:
    """Heating per source neutron in each cell, x fastest."""

    mean: Array
    std_err: Array
    transport_seconds: float
    loading_seconds: float


def words(values: Iterable[object]) -> str:
    return " ".join(str(value) for value in values)


def edges(deck: Deck, axis: str) -> Array:
    given = deck["mesh"][axis]
    if isinstance(given, dict):
        return np.linspace(given["from"], given["to"], given["cells"] + 1)
    return np.array(given, dtype=np.float64)


def add(parent: ET.Element, tag: str, text: object = None, **attributes: object) -> ET.Element:
    element = ET.SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})
    element.text = None if text is None else str(text)
    return element


def add_geometry(model: ET.Element, deck: Deck, library: Path) -> None:
    """Each region is one cell of planes, so that OpenMC meets the mesh only when it scores."""
    materials = add(model, "materials")
    add(materials, "cross_sections", library.resolve())
    geometry = add(model, "geometry")
    planes: dict[tuple[str, int], int] = {}

    def plane(axis: str, position: float) -> int:
        """The face at which cells, which belong by their centres, change sides."""
        faces = edges(deck, axis)
        face = int(np.searchsorted((faces[:-1] + faces[1:]) / 2, position))
        if (axis, face) not in planes:
            planes[axis, face] = len(planes) + 1
            side = {0: f"{axis}_min", len(faces) - 1: f"{axis}_max"}.get(face)
            boundary = deck.get("boundary", {}).get(side, "vacuum") if side else "transmission"
            add(geometry, "surface", id=len(planes), type=f"{axis}-plane", coeffs=CM * faces[face], boundary=boundary)
        return planes[axis, face]

    boxes = [
        [
            sign * plane(axis, region[corner][n])
            for n, axis in enumerate(AXES)
            for sign, corner in ((1, "lower"), (-1, "upper"))
        ]
        for region in deck["regions"]
    ]

    def overlap(first: Deck, second: Deck) -> bool:
        return bool(np.all(np.maximum(first["lower"], second["lower"]) < np.minimum(first["upper"], second["upper"])))

    for number, region in enumerate(deck["regions"], 1):
        later = zip(deck["regions"][number:], boxes[number:], strict=True)
        shape = words([*boxes[number - 1], *(f"~({words(box)})" for other, box in later if overlap(region, other))])
        void = region["material"] == "void"
        add(geometry, "cell", id=number, material="void" if void else number, region=shape)
        if void:
            continue
        given = deck["materials"][region["material"]]
        material = add(materials, "material", id=number, temperature=given.get("temperature", 293.6))
        add(material, "density", units="kg/m3", value=region["density"])
        for name, atoms in given["nuclides"].items():
            add(material, "nuclide", name=name, ao=atoms)


def add_settings(model: ET.Element, deck: Deck, particles: int, batches: int, implicit: bool) -> None:
    settings = add(model, "settings")
    add(settings, "run_mode", "fixed source")
    add(settings, "particles", particles // batches)
    add(settings, "batches", batches)
    add(settings, "survival_biasing", str(implicit).lower())
    output = add(settings, "output")
    add(output, "tallies", "false")
    add(output, "summary", "false")
    if "time" in deck:
        add(add(settings, "cutoff"), "time_neutron", deck["time"]["edges"][-1])
    (given,) = deck["sources"]
    source = add(settings, "source", type="independent", strength=1.0, particle="neutron")
    corners = given["point"] if "point" in given else given["lower"] + given["upper"]
    add(add(source, "space", type="point" if "point" in given else "box"), "parameters", words(CM * x for x in corners))
    energy = given["energy"]
    if isinstance(energy, dict):
        add(source, "energy", type="watt", parameters=words([energy["watt"]["a"], energy["watt"]["b"]]))
    else:
        add(add(source, "energy", type="discrete"), "parameters", f"{energy} 1.0")


def add_tally(model: ET.Element, deck: Deck) -> None:
    tallies = add(model, "tallies")
    if all(isinstance(deck["mesh"][axis], dict) for axis in AXES):
        mesh = add(tallies, "mesh", id=1, type="regular")
        add(mesh, "dimension", words(deck["mesh"][axis]["cells"] for axis in AXES))
        add(mesh, "lower_left", words(CM * edges(deck, axis)[0] for axis in AXES))
        add(mesh, "upper_right", words(CM * edges(deck, axis)[-1] for axis in AXES))
    else:
        mesh = add(tallies, "mesh", id=1, type="rectilinear")
        for axis in AXES:
            add(mesh, f"{axis}_grid", words(CM * edges(deck, axis)))
    add(add(tallies, "filter", id=1, type="mesh"), "bins", 1)
    tally = add(tallies, "tally", id=1)
    add(tally, "filters", 1)
    add(tally, "scores", "heating-local")
    add(tally, "estimator", "tracklength")


def run(program: Path, deck: Deck, library: Path, folder: Path, particles: int, batches: int, implicit: bool) -> Result:
    """On one thread, with OpenMC's own timers."""
    model = ET.Element("model")
    add_geometry(model, deck, library)
    add_settings(model, deck, particles, batches, implicit)
    add_tally(model, deck)
    ET.ElementTree(model).write(folder / "model.xml")
    done = subprocess.run(
        [program], cwd=folder, env=os.environ | {"OMP_NUM_THREADS": "1"}, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise SystemExit(f"OpenMC failed:\n{done.stdout[-2000:]}{done.stderr}")
    with h5py.File(folder / f"statepoint.{batches}.h5") as file:
        sums = file["tallies/tally 1/results"][:, 0, :] / batches
        variance = np.maximum(sums[:, 1] - sums[:, 0] ** 2, 0.0) / (batches - 1)
        seconds = {name: float(value[()]) for name, value in file["runtime"].items()}
    # Its batches include the writing of results, which our time leaves out.
    return Result(
        sums[:, 0],
        np.sqrt(variance),
        seconds["transport"] + seconds["accumulating tallies"],
        seconds["total initialization"],
    )

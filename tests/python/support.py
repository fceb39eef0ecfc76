"""Problems and places that the tests share."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from neutral import Even, Mesh, Nucleus, OneSpeed, Problem, Region, Source

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("NEUTRAL_TEST_BUILD", ROOT / "build"))
SMALL_CSP = {"mesh.x.cells": 100, "mesh.y.cells": 100}

needs_library = pytest.mark.skipif(not os.environ.get("OPENMC_CROSS_SECTIONS"), reason="needs OPENMC_CROSS_SECTIONS")


def output_of(*command, **settings):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def built(name):
    """What an option of CMake settled on in the build under test."""
    lines = (BUILD / "CMakeCache.txt").read_text().splitlines()
    return next((line.partition("=")[2] for line in lines if line.startswith(name + ":")), "")


def slab(**changes):
    """One neutron of 1 MeV enters an absorber at x = 0. It is two mean free paths thick, in 10 cells."""
    parts = {
        "materials": {"absorber": OneSpeed(absorb=2.0)},
        "regions": [Region("absorber", 1.0)],
        "sources": [Source(1e6, lower=(0, 0), upper=(0, 1), direction=(1, 0, 0))],
    }
    return Problem(Mesh(Even(0, 1, 10), Even(0, 1, 4)), **parts | changes)


def block(**changes):
    """A steady source in graphite, on 5 x 4 x 3 cells. Its neutrons outlive a few steps of 1e-8 s."""
    parts = {
        "materials": {"graphite": Nucleus(11.9, 4.7, 0.003)},
        "regions": [Region("graphite", 1700.0)],
        "sources": [Source(2e6, lower=(0.1, 0.1, 0.1), upper=(0.3, 0.2, 0.2), rate=1e12)],
        "run": {"particles": 400},
    }
    return Problem(Mesh(Even(0, 0.5, 5), [0, 0.05, 0.2, 0.3, 0.4], Even(0, 0.3, 3)), **parts | changes)


def manual_example(word):
    """The example in docs/python.md that holds `word`, after the first, which defines the problem."""
    first, *others = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    return first + next(code for code in others if word in code)

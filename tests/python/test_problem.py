"""Objects, dictionaries and decks say the same things, and get the same complaints."""

import ast
import json
import math
from pathlib import Path

import h5py
import numpy as np
import pytest

import neutral as nt
from neutral import _core
from support import BUILD, ROOT, SMALL_CSP, block, needs_library, output_of, slab

EVERY_KEY = """
mesh = { x = { from = 0.0, to = 0.6, cells = 6 }, y = [0.0, 0.1, 0.15, 0.4] }
boundary.x_min = "reflective"
materials.plastic.components = [
  { atoms = 2, mass_ratio = 1, scatter = "falling.txt", capture = 0.3 }, { mass_ratio = 12, scatter = "miniapp" }]
materials.steel = { mass_ratio = 55, scatter = 3, capture = "falling.txt" }
materials.grey.one_speed = { scatter = 2, absorb = 5 }
regions = [
  { material = "plastic", density = { file = "state.h5", dataset = "/density" } },
  { material = "steel", density = 7900, lower = [0, 0], upper = [0.2, 0.1] },
  { material = "grey", density = 1, cylinder = { centre = [0.5, 0.3], radius = 0.1, axis = "y", length = 0.2 } },
  { material = "void", sphere = { centre = [0.35, 0.12], radius = 0.03 } }]
sources = [
  { point = [0.1, 0.1], energy.watt = { a = 0.988e6, b = 2.249e-6 }, neutrons = 2, time = 1e-9 },
  { point = [0.3, 0.2], energy.gaussian = { mean = 1e6, sigma = 1e4 }, direction.cosine = [1, 0, 0] },
  { point = [0.5, 0.3], energy.histogram = { edges = [1, 1e3, 1e6], probabilities = [1, 3] }, direction = [0, 1, 1] },
  { lower = [0, 0], upper = [0.1, 0.4], energy = 2e6, rate = 1e8, start = 1e-9, stop = 3e-8 }]
time.edges = [0, 1e-8, 5e-8]
tallies.scores = ["energy_deposition", "fluence"]
tallies.zones = [
  { name = "dose", scores = ["fluence"], lower = [0, 0], upper = [0.3, 0.4], response = "falling.txt" },
  { name = "kinds", scores = ["absorption", 102], material = "plastic", by_nuclide = true },
  { name = "out", faces = ["x_max"], group_edges = [0, 1e5, 2e7] }]
run = { particles = 500, seed = 3 }
"""


def every_object():
    falling = np.array([1e-5, 1e8]), np.array([20.0, 1.0])
    return nt.Problem(
        nt.Mesh(nt.Even(0.0, 0.6, np.int64(6)), np.array([0.0, 0.1, 0.15, 0.4])),
        boundary={"x_min": "reflective"},
        materials={
            "plastic": nt.Mixture([nt.Nucleus(1, nt.Table(*falling), 0.3, atoms=2), nt.Nucleus(12, "miniapp")]),
            "steel": nt.Nucleus(55, np.float32(3), Path("falling.txt")),
            "grey": nt.OneSpeed(2, 5),
        },
        regions=[
            nt.Region("plastic", nt.Dataset("state.h5", "/density")),
            nt.Region("steel", 7900, lower=(0, 0), upper=(0.2, 0.1)),
            nt.Region("grey", 1, cylinder=nt.Cylinder((0.5, 0.3), 0.1, "y", 0.2)),
            nt.Region("void", sphere=nt.Sphere((0.35, 0.12), 0.03)),
        ],
        sources=[
            nt.Source(nt.Watt(0.988e6, 2.249e-6), point=(0.1, 0.1), neutrons=2, time=1e-9),
            nt.Source(nt.Gaussian(1e6, 1e4), point=(0.3, 0.2), direction=nt.Cosine((1, 0, 0))),
            nt.Source(nt.Histogram([1, 1e3, 1e6], [1, 3]), point=(0.5, 0.3), direction=(0, 1, 1)),
            nt.Source(2e6, lower=(0, 0), upper=(0.1, 0.4), rate=1e8, start=1e-9, stop=3e-8),
        ],
        time=nt.Time(edges=[0, 1e-8, 5e-8]),
        tallies=nt.Tallies(
            ["energy_deposition", "fluence"],
            zones=[
                nt.Zone("dose", ["fluence"], lower=(0, 0), upper=(0.3, 0.4), response=nt.Response(*falling)),
                nt.Zone("kinds", ["absorption", 102], material="plastic", by_nuclide=True),
                nt.Zone("out", faces=["x_max"], group_edges=[0, 1e5, 2e7]),
            ],
        ),
        run={"particles": 500, "seed": 3},
    )


def answer(summary):
    return summary["totals"], summary["zones"], [step["ledger"] for step in summary["steps"]]


def programs_answer(*arguments):
    return answer(json.loads(output_of(BUILD / "bin/neutral", "run", *arguments, "--json", "--output", "none")))


def test_objects_give_the_bits_that_the_program_gives_for_their_deck():
    Path("deck.toml").write_text(EVERY_KEY)
    Path("falling.txt").write_text("1e-5 20\n1e8 1\n")
    with h5py.File("state.h5", "w") as state:
        state["density"] = np.linspace(100, 900, 18).reshape(3, 6)
    expected = programs_answer("deck.toml")
    assert answer(nt.run("deck.toml")) == expected
    assert answer(nt.run(every_object(), "objects.h5")) == expected

    Path("again.toml").write_text(nt.Result("objects.h5").deck)
    assert programs_answer("again.toml") == expected


@needs_library
def test_an_evaluated_material_gives_the_bits_of_its_deck():
    deck = ROOT / "data/openmc/water_cube.toml"
    water = nt.Evaluated({"H1": 2, "O16": 1}, temperature=293.6)
    summary = nt.run(deck, overrides={"materials": {"water": water}}, particles=200)
    assert answer(summary) == programs_answer(deck, "--particles", 200)


def test_overrides_and_options_reach_decks_of_both_formats():
    for name, overrides in (("csp.toml", SMALL_CSP), ("csp.params", {"nx": 100, "ny": 100})):
        solver = nt.Solver(ROOT / "data" / name, overrides=overrides, particles=1e3, tracker="histories")
        assert (solver.shape, solver.config["particles"], solver.config["tracker"]) == ((100, 100), 1000, "histories")
        assert solver.time_edges == pytest.approx(np.arange(11) * 1e-7, rel=1e-15)


def test_a_dictionary_is_a_deck_and_run_writes_nothing_unasked():
    deck = {"mesh": {"x": [0, 1], "y": [0, 1]}, "sources": [{"point": [0, 0.5], "energy": 1, "direction": [1, 0, 0]}]}
    assert nt.run(deck, particles=16)["totals"]["leakage_by_face"]["x_max"]["mean"] == 1
    assert nt.check(deck)["cells"] == 1
    assert not list(Path().iterdir())


def test_a_run_that_is_interrupted_goes_on_from_its_checkpoint():
    problem = block(time=nt.Time(1e-8, 4))

    def interrupt(done):
        if done >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        nt.run(problem, checkpoint="saved", progress=interrupt)
    summary = nt.run(problem, restart=Path("saved"))
    assert summary["steps_restored"] in (1, 2)
    assert answer(summary) == answer(nt.run(problem))


def test_a_hosts_problem_needs_no_time_table_for_its_steps():
    sources = [nt.Source(1e6, point=(0.5, 0.5)), nt.Source(1e6, point=(0.5, 0.5), rate=1e9, stop=2e-9)]
    assert nt.Solver(slab(sources=sources), particles=160).advance(1e-8).weight.born == pytest.approx(3, rel=1e-12)


def test_a_plugin_follows_the_same_histories():
    plugins = [BUILD / "plugins/example_tracker.so"]
    assert "majority" in nt.offer(plugins)["tracker"]
    theirs = nt.Solver(block(), plugins=plugins, tracker="majority").advance(1e-8)
    ours = nt.Solver(block()).advance(1e-8)
    assert (theirs.facets, theirs.collisions) == (ours.facets, ours.collisions)


@pytest.mark.parametrize(
    ("problem", "arguments", "error", "message"),
    [
        (slab(sources=[nt.Source(-1, point=(0, 0))]), {}, nt.InputError, r"^problem: sources\.0\.energy: is -1"),
        (slab(regions=[nt.Region("absorbr", 1)]), {}, nt.InputError, r"regions\.0\.material.*absorbr"),
        (slab(regions=[nt.Region("absorber", math.nan)]), {}, nt.InputError, r"regions\.0\.density.*nan"),
        (slab(regions=[nt.Region("absorber", np.ones((4, 10)))]), {}, nt.InputError, r"density: .*set_density"),
        (slab(materials={"absorber": nt.Nucleus(1, nt.Table([2, 1], [1, 1]))}), {}, nt.InputError, "scatter.*sorted"),
        (slab(sources=[nt.Source(1j)]), {}, TypeError, r"^sources\.0\.energy: is 1j"),
        (slab(), {"partcles": 5}, nt.InputError, r'run\.partcles: .*"particles"'),
        (slab(), {"particles": 10**30}, nt.InputError, r"run\.particles: is 1e\+30"),
        (slab(), {"particles": True}, nt.InputError, r"run\.particles: is true"),
        (slab(), {"overrides": {"mesh.x.cells": 0}}, nt.InputError, r"^arguments: mesh\.x\.cells: is 0"),
        (slab(), {"plugins": ["absent.so"]}, nt.InputError, r"^plugins: .*absent\.so"),
        (slab(), {"comm": 0}, TypeError, "mpi4py"),
        ("absent-\udcff.toml", {}, nt.InputError, "absent-"),
        (7, {}, TypeError, "name of a deck"),
    ],
)
def test_a_fault_is_named(problem, arguments, error, message):
    with pytest.raises(error, match=message):
        nt.Solver(problem, **arguments)


def test_a_region_that_holds_no_cell_is_warned_of_at_the_callers_line():
    with pytest.warns(UserWarning, match=r"regions\.0") as caught:
        nt.Solver(slab(regions=[nt.Region("absorber", 1, lower=(0, 0), upper=(0.01, 1))]))
    assert caught[0].filename == __file__


def test_the_types_name_what_the_library_has():
    assert nt.Options.__annotations__.keys() ^ nt.Solver(slab()).config == {
        "ranks",
        "checkpoint",
        "checkpoint_interval",
        "restart",
    }

    def names(node):
        return {getattr(part, "name", "_") for part in node.body} - {"_", "__init__"}

    stub = ast.parse((ROOT / "hosts/python/neutral/_core.pyi").read_text())
    for node, real in [(stub, _core), *((n, getattr(_core, n.name)) for n in stub.body if type(n) is ast.ClassDef)]:
        assert names(node) == {name for name in vars(real) if name[0] != "_" and name != "version"}

"""Steps, arrays, threads and signals."""

import math
import signal
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neutral as nt
from support import block, slab

DENSITY = np.linspace(500, 2500, 60).reshape(3, 4, 5)
# Hours of work, so a step that a test fails to stop ends in its time limit.
ENDLESS = {"particles": 1e12, "threads": 2}


def heated(density, heat, **options):
    solver = nt.Solver(block(), **options)
    solver.set_density(density)
    solver.advance(1e-8)
    solver.add_energy_deposition(heat)
    return heat


def test_a_beam_heats_each_cell_of_an_absorber_as_theory_says():
    solver = nt.Solver(slab(), particles=40_000, capture="analog")
    density = np.broadcast_to(np.linspace(0.5, 1.5, 10), solver.shape)
    solver.set_density(density)
    report = solver.advance(math.inf)
    left = np.exp(-np.append(0, np.cumsum(2.0 * density[0] * 0.1)))
    expected = np.broadcast_to(-np.diff(left) * 1e6 / 4, solver.shape)

    tally = solver.tally()
    assert (tally.score, tally.units) == ("energy_deposition", "eV")
    # Five binomial standard errors, which a track-length estimate does not exceed.
    assert np.all(abs(tally.mean - expected) < 5 * np.sqrt(expected * 1e6 / 40_000))
    assert 0.3 < np.mean(((tally.mean - expected) / tally.std_err) ** 2) < 3
    assert report.totals == solver.totals("last_step")
    assert report.totals.leakage_by_face["x_max"].mean == pytest.approx(left[-1], abs=4 * math.sqrt(left[-1] / 40_000))
    assert (report.weight.born, report.energy.born) == pytest.approx((1, 1e6), rel=1e-12)

    for per, divisor in (("cell", 1), ("volume", 0.025), ("mass", 0.025 * density)):
        heat = np.ones(solver.shape)
        solver.add_energy_deposition(heat, 3.0, per)
        assert heat == pytest.approx(1 + 3 * tally.mean / divisor, rel=1e-12)


@st.composite
def views(draw):
    """An array of zeros, and a view of 3 x 4 x 5 cells in it, with any order, steps and ghost cells."""
    order = draw(st.permutations(range(3)))
    steps = draw(st.tuples(*[st.sampled_from([1, -1, 2, -3])] * 3))
    ghosts = draw(st.integers(0, 2))
    spans = [cells * abs(step) for cells, step in zip(DENSITY.shape, steps, strict=True)]
    whole = np.zeros([spans[axis] + 2 * ghosts for axis in order])
    inside = whole.transpose(np.argsort(order))[tuple(slice(ghosts, ghosts + span) for span in spans)]
    return whole, inside[tuple(slice(None, None, step) for step in steps)]


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(views(), views())
def test_any_view_gives_the_same_bits_and_its_ghost_cells_are_left_alone(densities, heats):
    densities[0][...] = math.nan
    densities[1][...] = DENSITY
    expected = heated(DENSITY, np.zeros(DENSITY.shape))
    assert np.array_equal(heated(densities[1], heats[1]), expected)
    assert np.count_nonzero(heats[0]) == np.count_nonzero(expected) > 0


def test_other_kinds_of_input_are_converted():
    packed = np.zeros(DENSITY.shape, [("flag", "i1"), ("density", "f8")])["density"]
    packed[...] = 900
    expected = heated(np.full(DENSITY.shape, 900.0), np.zeros(DENSITY.shape))
    for density in (900, packed, packed.tolist(), packed.astype("f4"), packed.astype(">f8"), packed.astype(int)):
        assert np.array_equal(heated(density, np.zeros(DENSITY.shape)), expected)


def test_arrays_are_not_copied():
    solver = nt.Solver(slab(), overrides={"mesh.x.cells": 400, "mesh.y.cells": 300}, particles=16, batches=2)
    density, heat = np.ones((404, 304)).T[2:-2, 2:-2], np.zeros((300, 800))[::-1, ::2]
    density.flags.writeable = False
    tracemalloc.start()
    solver.set_density(density)
    solver.advance(1e-7)
    solver.add_energy_deposition(heat)
    mean = solver.tally().mean
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < heat.nbytes / 10
    solver.close()
    assert heat.sum() == pytest.approx(mean.sum(), rel=1e-12)
    assert heat.sum() > 0


class OnGpu:
    def __dlpack_device__(self):
        return 2, 0


@pytest.mark.parametrize(
    ("call", "arguments", "error", "message"),
    [
        ("set_density", [DENSITY.T], nt.InputError, r"\(5, 4, 3\), but the cells' is \(3, 4, 5\).*transpose"),
        ("set_density", [np.ones((5, 6, 7))], nt.InputError, "ghost"),
        ("set_density", [np.ones(60)], nt.InputError, "shape"),
        ("set_density", [np.where(DENSITY[2, 1, 4] == DENSITY, -1, DENSITY)], nt.InputError, r"cell \(4, 1, 2\)"),
        ("set_density", [DENSITY + 0j], TypeError, "complex128"),
        ("set_density", [None], TypeError, "set_density"),
        ("set_density", [OnGpu()], nt.InputError, "on cuda:0, but the solver runs on cpu"),
        ("add_energy_deposition", [DENSITY.astype("f4")], TypeError, "float32"),
        ("add_energy_deposition", [DENSITY.tolist()], TypeError, "list"),
        ("add_energy_deposition", [np.broadcast_to(0.0, DENSITY.shape)], nt.InputError, "read-only"),
        ("add_energy_deposition", [DENSITY[:2]], nt.InputError, "shape"),
        ("add_energy_deposition", [DENSITY, 1.0, "kg"], nt.InputError, "per: is 'kg', but must be 'cell' or"),
        ("advance", [-1], nt.InputError, "dt: is -1"),
        ("undo_step", [], nt.InputError, "no step to undo"),
        ("tally", ["fluence"], nt.InputError, "'fluence' was not scored"),
        ("tally", ["fluense"], nt.InputError, '"fluence"'),
        ("zone_tally", ["wall", 102], nt.InputError, "wall"),
    ],
)
def test_a_refused_call_says_why_and_changes_nothing(call, arguments, error, message):
    solver = nt.Solver(block())
    with pytest.raises(error, match=message):
        getattr(solver, call)(*arguments)
    assert solver.advance(1e-8).totals == nt.Solver(block()).advance(1e-8).totals


def test_a_step_that_cannot_finish_is_a_run_error():
    solver = nt.Solver(block(), max_events=2)
    with pytest.raises(nt.RunError, match="max_events"):
        solver.advance(1e-6)
    assert solver.steps_taken == 0


def test_a_step_can_be_undone_and_redone():
    solver = nt.Solver(block())
    solver.advance(1e-8)
    before, first = solver.census(), solver.advance(2e-8)
    solver.undo_step()
    assert (solver.time, solver.steps_taken) == (1e-8, 1)
    assert np.array_equal(solver.census(), before)
    assert solver.advance(2e-8).totals == first.totals


def test_the_census_is_where_free_flight_puts_it():
    source = nt.Source(100.0, point=(0.05, 0.06, 0.07), direction=(2, 2, 1), neutrons=5)
    solver = nt.Solver(block(regions=[], sources=[source]), particles=8, batches=4)
    assert len(solver.census()) == 0
    solver.advance(3e-6)
    census = solver.census()
    distance = 3e-6 * math.sqrt(2 * 100 * 1.602176634e-19 / 1.67492750e-27)  # relativity changes this by 1e-7
    direction = np.tile([2 / 3, 2 / 3, 1 / 3], (8, 1))
    assert census["position"] == pytest.approx(source.point + distance * direction, rel=1e-6)
    assert census["direction"] == pytest.approx(direction, rel=1e-14)
    assert census["cell"].tolist() == [[3, 3, 2]] * 8
    assert census[["energy", "weight", "wait"]].tolist() == [(100, 2.5, 0)] * 8
    assert sorted(census["batch"]) == [0, 0, 1, 1, 2, 2, 3, 3]
    assert len(np.unique(census["identity"], axis=0)) == 8


def test_an_observer_sees_every_event():
    seen = []
    report = nt.Solver(block(), observer=seen.append, particles=32).advance(1e-8)
    events = [observation.event for observation in seen]
    assert (events.count("facet"), events.count("collision")) == (report.facets, report.collisions)
    assert events.count(None) == sum(observation.last for observation in seen) == 32
    assert seen[0].particle["energy"] == 2e6
    with pytest.raises(ZeroDivisionError):
        nt.Solver(block(), observer=lambda _: 1 / 0).advance(1e-8)


@pytest.mark.parametrize("call", ["advance", "take_steps", "run"])
def test_ctrl_c_stops_a_step_while_other_threads_run(call):
    solver = nt.Solver(slab(), **ENDLESS)
    start = {
        "advance": lambda: solver.advance(math.inf),
        "take_steps": solver.take_steps,
        "run": lambda: nt.run(slab(), "result.h5", **ENDLESS),
    }[call]
    # A shell starts its background jobs with SIGINT ignored. The timer's thread needs the GIL.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        start()
    assert (solver.steps_taken, solver.totals().leakage.mean) == (0, 0)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("time", [nt.Time(1e-9, 4), nt.Time(edges=[0, 1e-9, 3e-9, 4e-9, 7e-9])])
def test_take_steps_takes_those_that_are_left(time):
    unbroken, stopped, later = (nt.Solver(block(time=time)) for _ in range(3))
    expected = [report.totals for report in unbroken.take_steps()]
    with pytest.raises(ZeroDivisionError):
        stopped.take_steps(lambda done: done > 0.6 and 1 / 0)
    taken = stopped.steps_taken
    assert taken in (2, 3)
    stopped.write_checkpoint("stopped")
    later.read_checkpoint("stopped")
    for solver in (stopped, later):
        assert [report.totals for report in solver.take_steps()] == expected[taken:]
        assert (solver.take_steps(), solver.time) == ([], unbroken.time)
    later.advance(1e-10)
    with pytest.raises(nt.InputError, match="must be on an edge"):
        later.take_steps()


def test_units_follow_the_kind_of_step():
    solver = nt.Solver(slab(sources=[nt.Source(1e6, point=(0.5, 0.5), rate=2)]), particles=64)

    def units():
        return solver.tally(period="last_step").units, solver.tally().units

    solver.advance(1e-8)
    assert units() == ("eV", "eV")
    solver.advance(math.inf)
    assert units() == ("eV/s", "eV + eV/s")
    solver.undo_step()
    solver.advance(1e-8)
    assert units() == ("eV", "eV")


def test_an_argument_is_not_cut_to_fit():
    with pytest.raises(nt.InputError, match="inside the mesh"):
        nt.Solver(block(), parallel="decomposed", block=np.s_[:, :, :6])
    with pytest.raises(nt.InputError, match=r"absent\.so"):
        nt.Solver(block(), plugins=Path("absent.so"))
    with pytest.raises(nt.InputError, match="NUL"):
        nt.Solver(block()).write_checkpoint("cut\0short")
    assert not list(Path().iterdir())


def test_progress_is_told_and_cannot_call_the_solver():
    solver = nt.Solver(slab(), **ENDLESS)
    shares = []

    def progress(done):
        shares.append(done)
        if done > 0:
            solver.close()

    with pytest.raises(RuntimeError, match="middle of a call"):
        solver.advance(math.inf, progress)
    assert 0 == shares[0] < shares[-1] < 1
    with solver:
        assert solver.steps_taken == 0
    with pytest.raises(ValueError, match="closed"):
        solver.advance(1.0)


def test_solvers_in_several_threads_give_what_they_give_alone():
    def heat(seed):
        return heated(DENSITY, np.zeros(DENSITY.shape), seed=seed, particles=20_000)

    with ThreadPoolExecutor(3) as pool:
        assert np.array_equal(list(pool.map(heat, range(3))), [heat(seed) for seed in range(3)])

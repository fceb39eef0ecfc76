"""What a host changes between steps, and checkpoints."""

import math
from pathlib import Path

import numpy as np
import pytest

import neutral as nt
from support import block, needs_library, slab

PARTICLES = 40_000
ABSORBERS = {"thin": nt.OneSpeed(absorb=1.0, mixes=True), "thick": nt.OneSpeed(absorb=3.0, mixes=True)}


def assert_transmits(report, depth):
    """Within four binomial standard errors of exp(-depth)."""
    share = math.exp(-depth)
    assert report.totals.leakage.mean == pytest.approx(share, abs=4 * math.sqrt(share * (1 - share) / PARTICLES))


def test_materials_by_cell_set_the_optical_depth():
    solver = nt.Solver(slab(materials=ABSORBERS, regions=[]), particles=PARTICLES)
    assert solver.materials == ("thin", "thick")
    material = np.tile([0, 0, 1, nt.NO_MATERIAL, 1, 1, 0, nt.NO_MATERIAL, 0, 0], (4, 1))
    solver.set_materials(material, 0.5)
    assert_transmits(solver.advance(math.inf), 0.1 * 0.5 * (5 * 1 + 3 * 3))
    assert np.array_equal(solver.tally().mean == 0, material == nt.NO_MATERIAL)

    for bad, error in ((material + 2**32, nt.InputError), (material + 1, nt.InputError), (material / 1, TypeError)):
        with pytest.raises(error, match="set_materials"):
            solver.set_materials(bad, 0.5)


@needs_library
def test_an_evaluated_material_that_no_region_names_can_be_placed():
    water = {"water": nt.Evaluated({"H1": 2, "O16": 1})}
    painted = nt.Solver(slab(materials=water, regions=[nt.Region("water", 1000)]), particles=160)
    placed = nt.Solver(slab(materials=water, regions=[]), particles=160)
    placed.set_materials(0, 1000)
    assert placed.advance(1e-7).collisions == painted.advance(1e-7).collisions > 160


def test_a_mixed_cell_shares_its_deposit_by_attenuation():
    solver = nt.Solver(slab(materials=ABSORBERS, regions=[]), particles=PARTICLES)
    fraction = np.tile(np.linspace(0.1, 0.5, 10), (4, 1))
    solver.set_mixture({"thin": (fraction, 2.0), "thick": (0.25, np.full((10, 4), 0.8).T)})
    thin, thick = fraction * 2.0 * 1.0, 0.25 * 0.8 * 3.0
    assert_transmits(solver.advance(math.inf), 0.1 * (thin + thick)[0].sum())
    for name, attenuation in (("thin", thin), ("thick", thick)):
        heat = np.zeros(solver.shape)
        solver.add_energy_deposition(heat, material=name)
        assert heat == pytest.approx(solver.tally().mean * attenuation / (thin + thick), rel=1e-9)
        share = solver.material_tally(name)
        assert share.mean == pytest.approx(heat, rel=1e-12)
        assert share.std_err == pytest.approx(solver.tally().std_err * attenuation / (thin + thick), rel=1e-6)
    with pytest.raises(nt.InputError, match="set_mixture"):
        solver.set_mixture({"thin": (0.8, 1.0), "thick": (0.3, 1.0)})


@pytest.mark.parametrize(("per", "neutrons"), [("cell", 6e3), ("volume", 6e3 * 0.1 * 0.15 * 0.1)])
def test_a_source_by_cell_emits_where_it_is_told(per, neutrons):
    solver = nt.Solver(block(sources=[nt.Source(1.0, shape="host", rate=0)], regions=[]))
    assert solver.advance(1e-9).weight.born == 0
    strength = np.zeros(solver.shape)
    strength[2, 1, 3] = 6e15
    solver.set_source(0, strength, per)
    assert solver.advance(1e-12).weight.born == pytest.approx(neutrons, rel=1e-9)
    assert np.unique(solver.census()["cell"], axis=0).tolist() == [[3, 1, 2]]


def test_the_hosts_own_particles_are_followed():
    solver = nt.Solver(slab(sources=None, regions=[]), batches=1, census_particles=0)
    positions = np.array([[0.2, 0.1], [0.4, 0.6], [0.7, 0.9]])
    solver.add_particles(positions, (0, 0, 1), energy=[1.0, 2.0, 3.0], weight=5.0)
    solver.add_particles((0.5, 0.5), (-1, 0, 0), 1e6, weight=2.0, wait=1e-7)
    solver.add_particles(np.empty((0, 2)), (1, 0, 0), 1.0)
    report = solver.advance(1e-6)
    assert (report.weight.born, report.totals.leakage_by_face["x_min"].mean) == (17, 2)
    census = np.sort(solver.census()[["energy", "weight", "position"]], order="energy")
    assert census[["energy", "weight"]].tolist() == [(1, 5), (2, 5), (3, 5)]
    assert np.array_equal(census["position"][:, :2], positions)

    for arguments in ((positions, (1, 0), 1.0), (positions, (1, 0, 0), [1.0, 2.0]), ((2.0, 0.5), (1, 0, 0), 1.0)):
        with pytest.raises(nt.InputError, match="add_particles"):
            solver.add_particles(*arguments)


def test_a_restart_equals_the_unbroken_run():
    unbroken, from_bytes, from_file = (nt.Solver(block()) for _ in range(3))
    unbroken.advance(1e-8)
    saved = unbroken.checkpoint()
    unbroken.write_checkpoint(Path("säved"))
    for damaged in (saved[:-1], saved[:200] + bytes([saved[200] ^ 1]) + saved[201:]):
        with pytest.raises(nt.InputError):
            from_bytes.restart(damaged)
    from_bytes.restart(saved)
    from_file.read_checkpoint("säved")
    expected = unbroken.advance(1e-8).totals
    for solver in (from_bytes, from_file):
        assert solver.advance(1e-8).totals == expected
        assert (solver.time, solver.steps_taken) == (2e-8, 2)
        assert np.array_equal(solver.tally().std_err, unbroken.tally().std_err)

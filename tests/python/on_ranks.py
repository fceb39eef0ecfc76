"""What test_mpi.py runs on three ranks. Each rank holds its results to those of a solver that it runs alone."""

import math
import signal

import numpy as np
import pytest
from mpi4py import MPI

import neutral as nt
from support import block, manual_example, slab

comm = MPI.COMM_WORLD
DENSITY = np.linspace(500, 2500, 60).reshape(3, 4, 5)
UNEVEN = [np.s_[:, :, :1], np.s_[:, :3, 1:], np.s_[:, 3:, 1:]][comm.rank]


def heat_of_a_step(solver):
    heat = np.zeros(solver.shape)
    solver.set_density(DENSITY[solver.block])
    report = solver.advance(2e-8)
    solver.add_energy_deposition(heat)
    return report.collisions, heat


def ranks_match_one_process(**settings):
    alone, solver = nt.Solver(block()), nt.Solver(block(), comm=comm, **settings)
    for _ in range(2):
        (expected_count, expected), (count, heat) = heat_of_a_step(alone), heat_of_a_step(solver)
        assert count == expected_count
        assert heat == pytest.approx(expected[solver.block], abs=1e-12 * expected.max())
        pieces = comm.allgather(solver.checkpoint())
        solver.close()
        solver = nt.Solver(block(), comm=comm, **settings)
        solver.restart(pieces[comm.rank])
    assert comm.allreduce(len(solver.census())) == len(alone.census())
    merged = nt.Solver(block())
    merged.restart(pieces)
    assert heat_of_a_step(merged)[0] == heat_of_a_step(alone)[0]
    return solver


def a_fault_on_one_rank_is_raised_on_all(solver):
    for bad, message in ((np.ones(7), "shape"), (-1.0, "-1")):
        with pytest.raises(nt.InputError, match=message):
            solver.set_density(bad if comm.rank == 1 else 1.0)
    with pytest.raises(nt.InputError, match=str(2**70)):
        solver.set_source(2**70 if comm.rank == 1 else 0, 1.0)
    with pytest.raises(nt.InputError, match=r"absent\.toml"):
        nt.Solver("absent.toml" if comm.rank == 2 else block(), comm=comm)

    def interrupt(_):
        signal.raise_signal(signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        nt.Solver(slab(), comm=comm, particles=1e12).advance(math.inf, interrupt)
    steps = solver.steps_taken
    with pytest.raises(KeyboardInterrupt if comm.rank == 0 else nt.Cancelled):
        solver.advance(1e-8, interrupt if comm.rank == 0 else None)
    assert solver.steps_taken == steps

    class Interrupted:
        def __float__(self):
            interrupt(None)

    stepped, first = block(time=nt.Time(1e-8, 2)), interrupt if comm.rank == 0 else None
    for call in (
        lambda: solver.advance(Interrupted() if first else 1e-8),
        lambda: nt.Solver(stepped, comm=comm).take_steps(first),
        lambda: nt.run(stepped, comm=comm, progress=first),
    ):
        with pytest.raises(KeyboardInterrupt if first else nt.Cancelled):
            call()


def the_host_may_free_its_communicator():
    own = comm.Dup()
    solver = nt.Solver(block(), comm=own)
    own.Free()
    assert heat_of_a_step(solver)[0] == heat_of_a_step(nt.Solver(block()))[0]


ranks_match_one_process()
the_host_may_free_its_communicator()
decomposed = ranks_match_one_process(parallel="decomposed", block=UNEVEN)
assert np.array_equal(DENSITY[decomposed.block], DENSITY[UNEVEN])
a_fault_on_one_rank_is_raised_on_all(decomposed)

alone = nt.run(slab(), particles=800)["totals"]["leakage"]
assert nt.run(slab(), "slab.h5", comm=comm, particles=800)["totals"]["leakage"] == pytest.approx(alone, rel=1e-9)
exec(manual_example("mpi4py"))
print("rank done")

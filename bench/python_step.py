"""Times a host's whole step in Python and in C++. Each has a solver, and they take the same steps in turn.

After scripts/test -DNEUTRAL_BENCH=ON, run: PYTHONPATH=build/python build/venv/bin/python bench/python_step.py
"""

import argparse
import ctypes
import time
from pathlib import Path

import numpy as np

from neutral import Even, Mesh, Nucleus, Problem, Region, Solver, Source

STEPS_TO_FILL_CENSUS = 20


def compare(cpp: ctypes.CDLL, dimensions: int, cells: int, particles: int, steps: int) -> None:
    problem = Problem(
        Mesh(*[Even(0.0, 1.0, cells)] * dimensions),
        materials={"graphite": Nucleus(12.0, 4.7, 0.004)},
        regions=[Region("graphite", 1700.0)],
        sources=[Source(14.1e6, lower=[0.4] * dimensions, upper=[0.6] * dimensions, rate=1e12)],
    )
    solver, theirs = Solver(problem, particles=particles), cpp.make_solver(dimensions, cells, particles)
    density = np.full([cells + 4] * dimensions, 1700.0)
    heat, their_heat = np.zeros_like(density), np.zeros_like(density)
    inside = (slice(2, -2),) * dimensions

    def in_python() -> float:
        start = time.perf_counter()
        solver.set_density(density[inside])
        solver.advance(1e-8)
        solver.add_energy_deposition(heat[inside])
        return time.perf_counter() - start

    seconds = np.zeros((STEPS_TO_FILL_CENSUS + steps, 2))
    for step, row in enumerate(seconds):
        for turn in (step % 2, 1 - step % 2):
            row[turn] = in_python() if turn else cpp.take_step(theirs, density.ctypes.data, their_heat.ctypes.data)
    cpp.free_solver(theirs)
    if not np.array_equal(heat, their_heat):
        raise SystemExit("The two hosts got different answers, so they did different work.")

    timed = seconds[STEPS_TO_FILL_CENSUS:]
    medians = " | ".join(f"{median:.3f}" for median in 1e3 * np.median(timed, axis=0))
    lower, ratio, upper = np.percentile(timed[:, 1] / timed[:, 0], [25, 50, 75])
    print(
        f"| {particles:,} particles, {cells}^{dimensions} cells | {medians} | {ratio:.3f} ({lower:.3f}, {upper:.3f}) |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, default=Path("build/bench/libneutral_python_step.so"))
    cpp = ctypes.CDLL(str(parser.parse_args().library.resolve()))
    cpp.make_solver.restype = ctypes.c_void_p
    cpp.free_solver.argtypes = [ctypes.c_void_p]
    cpp.take_step.argtypes, cpp.take_step.restype = [ctypes.c_void_p] * 3, ctypes.c_double
    print("| job | median step in C++, ms | in Python, ms | median ratio (quartiles) |\n|---|---|---|---|")
    compare(cpp, 2, 32, 1000, 2001)
    compare(cpp, 3, 64, 100_000, 61)


if __name__ == "__main__":
    main()

"""CuPy's arrays, on a solver that runs on a GPU."""

import numpy as np
import pytest

import neutral as nt
from support import block, manual_example

try:
    import cupy as cp
except ImportError:
    cp = None

pytestmark = pytest.mark.skipif(cp is None or "cuda" not in nt.offer()["device"], reason="needs CuPy and a GPU")

DENSITY = np.linspace(500, 2500, 60).reshape(3, 4, 5)
LATE_COPY = """
extern "C" __global__ void late_copy(double* to, const double* from) {
  const double value = from[threadIdx.x];
  for (const long long start = clock64(); clock64() - start < 300000000;) {}
  to[threadIdx.x] = value;
}"""


def heated(solver, density, heat):
    solver.set_density(density)
    solver.advance(2e-8)
    solver.add_energy_deposition(heat)
    return heat


def assert_same(heat, expected):
    """The histories are the same, and only the order of sums differs."""
    assert cp.asnumpy(heat) == pytest.approx(expected, abs=1e-11 * expected.max())


@pytest.fixture(scope="module")
def expected():
    return heated(nt.Solver(block()), DENSITY, np.zeros(DENSITY.shape))


@pytest.mark.parametrize("xp", ["cupy", "numpy"])
def test_strided_arrays_with_ghost_cells(xp, expected):
    xp = cp if xp == "cupy" else np
    density, whole = xp.full((9, 8, 7), np.nan).T[2:-2, 2:-2, 2:-2][::-1], xp.zeros((5, 6, 12))
    density[...] = xp.asarray(DENSITY)
    assert_same(heated(nt.Solver(block(), device="cuda"), density, whole[1:-1, -2:0:-1, 1:-1:2]), expected)
    assert int(xp.count_nonzero(whole)) == np.count_nonzero(expected)


@pytest.mark.parametrize("given", ["none", "the same", "another"])
def test_the_solver_waits_for_work_on_cupys_current_stream(given, expected):
    current, other = cp.cuda.Stream(non_blocking=True), cp.cuda.Stream(non_blocking=True)
    solver = nt.Solver(block(), device="cuda", stream={"none": None, "the same": current, "another": other}[given])
    late_copy = cp.RawKernel(LATE_COPY, "late_copy")
    density, heat = cp.full(DENSITY.shape, -1.0), cp.full(DENSITY.shape, -1e30)
    right, zeros = cp.asarray(DENSITY), cp.zeros(DENSITY.shape)
    cp.cuda.Device().synchronize()
    with current:
        late_copy((1,), (60,), (density, right))
        assert not current.done
        solver.set_density(density)
        solver.advance(2e-8)
        late_copy((1,), (60,), (heat, zeros))
        solver.add_energy_deposition(heat)
        assert_same(heat, expected)


def test_materials_mixtures_and_sources_by_cell():
    materials = {"a": nt.Nucleus(11.9, 4.7, 0.003, mixes=True), "b": nt.Nucleus(2, 3.0, 0.1, mixes=True)}
    problem = block(materials=materials, regions=[], sources=[nt.Source(2e6, shape="host", rate=0)])

    def heats(xp, device):
        solver, density, heat = nt.Solver(problem, device=device), xp.asarray(DENSITY), xp.zeros((2, *DENSITY.shape))
        solver.set_source(0, density * 1e9)
        solver.set_materials((density > 1500).astype(np.int32), density)
        solver.advance(2e-8)
        solver.add_energy_deposition(heat[0])
        solver.set_mixture({"a": (density / 4000, density), "b": (0.25, 900.0)})
        solver.advance(2e-8)
        solver.add_energy_deposition(heat[1], material="b")
        return heat

    assert_same(heats(cp, "cuda"), heats(np, "cpu"))


def test_arrays_that_cannot_be_used_are_refused():
    solver = nt.Solver(block(), device="cuda")
    with pytest.raises(TypeError, match="float32"):
        solver.add_energy_deposition(cp.zeros(solver.shape, "f4"))
    with pytest.raises(nt.InputError, match="transpose"):
        solver.set_density(cp.asarray(DENSITY).T)
    with pytest.raises(nt.InputError, match="broadcast"):
        solver.add_energy_deposition(cp.broadcast_to(cp.zeros(5), solver.shape))
    with pytest.raises(nt.InputError, match="runs on cpu"):
        nt.Solver(block()).set_density(cp.asarray(DENSITY))


def test_the_manuals_example():
    names = {}
    exec(manual_example("cupy"), names)
    assert names["heat"].max() > 0

"""Result files, and what is drawn from them."""

import math
import sys
from pathlib import Path

import h5py
import matplotlib.pyplot as plt
import numpy as np
import pytest

import neutral as nt
from neutral.__main__ import main
from neutral.plot import plot_profile, plot_slice, plot_spectrum
from support import block, output_of, slab

NAME = "core $\\x{$"
PROBLEM = block(
    materials={"graphite": nt.Mixture([nt.Nucleus(11.9, 4.7, 0.1), nt.Nucleus(1, 2.0, 0.3)])},
    time=nt.Time(1e-8, 11),
    tallies=nt.Tallies(
        ["energy_deposition", "fluence"],
        each_step=True,
        zones=[
            nt.Zone(NAME, ["absorption"], group_edges=[1, 1e4, 1e6, 3e6], by_nuclide=True),
            nt.Zone("all", ["fluence", 102]),
            nt.Zone("out", faces=["x_min"], group_edges=[0, 1e6, 3e6]),
        ],
    ),
)

# Its value per volume is 100 k + 10 j + i, but for a peak in cell (i, j, k) = (2, 0, 1). Its errors are a tenth.
EDGES = np.array([0, 1, 3, 7.0]), np.array([0, 2, 5.0]), np.array([-1, 0, 4, 5, 6.0])
FIELD = np.fromfunction(lambda k, j, i: 100 * k + 10 * j + i, (4, 2, 3))
FIELD[1, 0, 2] = 5000
VOLUMES = np.einsum("i,j,k->kji", *map(np.diff, EDGES))
TALLY = nt.CellTally("tritons", "atoms", EDGES, FIELD * VOLUMES, FIELD * VOLUMES / 10)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("result") / "block.h5"
    nt.run(PROBLEM, path)
    return path


@pytest.fixture(autouse=True)
def figures_are_closed():
    yield
    plt.close("all")


def bars(ax, number=0):
    """The middle and the half length of each error bar."""
    ends = np.array(ax.collections[number].get_segments())[:, :, 1]
    return ends.mean(axis=1), np.diff(ends)[:, 0] / 2


def test_a_file_holds_what_the_solver_tells(file):
    solver = nt.Solver(PROBLEM)
    assert len(solver.take_steps()) == 11
    with nt.Result(file) as result:
        assert result.scores == ("energy_deposition", "fluence")
        assert result.steps == tuple(range(1, 12))
        assert result.zones == {NAME: ("absorption",), "all": ("fluence", "mt102"), "out": ("leakage",)}
        np.testing.assert_equal((result.edges, result.time_edges), (solver.edges, solver.time_edges))
        for step, period in ((None, "run"), (11, "last_step")):
            for score in result.scores:
                np.testing.assert_equal(vars(result.tally(score, step)), vars(solver.tally(score, period)))
            for zone, scores in result.zones.items():
                for score in scores:
                    read, told = result.zone_tally(zone, score, step), solver.zone_tally(zone, score, period)
                    np.testing.assert_equal(vars(read), vars(told))
                    assert read.mean.shape == told.mean.shape == {NAME: (2, 3), "all": (), "out": (2,)}[zone]
    with pytest.raises(ValueError, match="closed"):
        result.tally()


def test_one_batch_has_no_errors_and_a_steady_rate_is_per_second():
    problem = slab(sources=[nt.Source(1e6, point=(0.5, 0.5), rate=2)], run={"particles": 50, "batches": 1})
    nt.run(problem, "plain.h5")
    solver = nt.Solver(problem)
    assert solver.advance(math.inf).totals.leakage.std_err is None
    for tally in (nt.Result("plain.h5").tally(), solver.tally()):
        assert (tally.std_err, tally.units) == (None, "eV/s")
    assert main(["plain.h5"]) == 0


def test_a_profile_goes_through_the_peak_or_where_it_is_told():
    ax = plot_profile(TALLY, "z")
    assert np.allclose(bars(ax), [[2, 5000, 202, 302], [0.2, 500, 20.2, 30.2]], rtol=1e-12)
    assert (ax.get_title(), ax.get_yscale()) == ("x from 3 to 7 m, y from 0 to 2 m", "log")
    assert ax.get_ylabel() == "tritons, atoms per m^3"
    assert bars(plot_profile(TALLY, "x", {"y": 2.0, "z": 6.0}))[0] == pytest.approx([310, 311, 312], rel=1e-12)
    assert bars(plot_profile(TALLY, "x", {"z": -1.0}))[0] == pytest.approx([10, 11, 12], rel=1e-12)


@pytest.mark.parametrize(("normal", "plane"), [("x", FIELD[:, :, 2]), ("y", FIELD[:, 0]), ("z", FIELD[1])])
def test_a_slice_shows_its_plane(normal, plane):
    ax = plot_slice(TALLY, normal)
    assert np.allclose(ax.images[0].get_array(), plane, rtol=1e-12)
    assert ax.get_xlabel()[0] + ax.get_ylabel()[0] == "xyz".replace(normal, "")
    assert np.ma.allclose(plot_slice(TALLY, normal, errors=True).images[0].get_array(), 10, rtol=1e-12)


def test_a_spectrum_is_per_lethargy():
    mean = np.array([[1.0, 2.0], [3.0, 8.0]])
    zone = nt.ZoneTally("z", "mt2", "reactions", np.exp([0, 1, 3.0]), ("H1", "O16"), mean, mean / 4, nt.Estimate(14, 1))
    ax = plot_spectrum(zone)
    assert np.allclose([bars(ax, 0), bars(ax, 1)], [[[1, 1], [0.25, 0.25]], [[3, 4], [0.75, 1]]], rtol=1e-12)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["H1", "O16"]


def test_a_tally_of_zeros_can_be_drawn():
    zeros = nt.Solver(slab()).tally()
    for ax in (plot_slice(zeros, log=True), plot_slice(zeros, errors=True), plot_profile(zeros, log=True)):
        ax.figure.savefig("zeros.png")
        assert ax.get_xlim()[1] >= 1


def test_the_command_draws_all_that_a_result_has(file):
    assert output_of(sys.executable, "-W", "error", "-m", "neutral", "plot", file) == "Wrote block.png\n"
    assert plt.imread("block.png").shape[:2] == (3 * 380, 2 * 560)  # two slices, a profile and two spectra


@pytest.mark.parametrize(
    ("words", "panels"),
    [
        (["profile", "--along", "z", "--at", "x=0.1", "--step", "2", "--score", "fluence"], 1),
        (["--normal", "y", "--no-log", "slice"], 2),
        (["--zone", NAME], 1),
        (["--score", "leakage"], 1),
        (["spectrum"], 2),
    ],
)
def test_the_command_draws_what_is_asked_for(file, words, panels):
    assert main([str(file), *words, "-o", "picture.png"]) == 0
    assert plt.imread("picture.png").shape[:2] == (380, panels * 560)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--score", "heat"], "'heat' is no score. It has energy_deposition, fluence."),
        (["--step", "12"], "has no step 12. It has steps 1 to 11."),
        (["--at", "z=0.31"], "z is 0.31 m, but the mesh is from 0 to 0.3 m."),
        (["--at", "w=0"], "'w' is no axis"),
        (["--zone", "all"], "has no group_edges"),
        (["--zone", "none"], "'none' is no zone"),
        (["spectrum", "--score", "fluence"], "has no such spectrum"),
        (["profile", "-o", "absent/picture.png"], "absent/picture.png"),
    ],
)
def test_the_command_refuses_what_the_result_lacks(file, words, message, capsys):
    assert main([str(file), *words]) == 2
    assert message in capsys.readouterr().err
    assert not list(Path().iterdir())


def test_other_files_are_refused(file):
    Path("cut.h5").write_bytes(file.read_bytes()[:4000])
    h5py.File("empty.h5", "w").close()
    for name, error in (("absent.h5", FileNotFoundError), ("cut.h5", nt.InputError), ("empty.h5", nt.InputError)):
        with pytest.raises(error, match=name):
            nt.Result(name)

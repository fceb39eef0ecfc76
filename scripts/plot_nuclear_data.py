"""Draws the manual's figures from the results of data/blanket.toml and data/aluminium_sphere.toml."""

import argparse
import json
from pathlib import Path

import h5py
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

REFERENCE = Path(__file__).resolve().parent.parent / "tests/reference/openmc/aluminium_sphere.json"


def blanket(result: h5py.File) -> Figure:
    figure, (heat, spectrum) = plt.subplots(2, 1, figsize=(8, 6.4), layout="constrained")
    x, y = result["mesh/x"][:], result["mesh/y"][:]
    density = result["tallies/energy_deposition/mean"][:] / np.outer(np.diff(y), np.diff(x))
    colours = heat.pcolormesh(x, y, density, norm=LogNorm(density.max() * 1e-4, density.max()), cmap="inferno")
    figure.colorbar(colours, label="heating, eV/m³", extend="min")
    tritons = result["zones/blanket/tritons/total"]
    ratio = f"{tritons['mean'][()]:.4f} ± {tritons['std_err'][()]:.4f}"
    heat.set(
        xlabel="x, m", ylabel="y, m", aspect="equal", title=f"For one source neutron; tritium breeding ratio {ratio}"
    )

    zone = result["zones/spectrum"]
    edges = zone["group_edges"][:]
    mean, error = (zone["fluence"][name][:] / np.diff(np.log(edges)) for name in ("mean", "std_err"))
    spectrum.stairs(mean, edges, baseline=None)
    spectrum.errorbar(np.sqrt(edges[:-1] * edges[1:]), mean, error, fmt="none")
    spectrum.set(xscale="log", yscale="log", xlabel="energy, eV", ylabel="fluence per lethargy, 1/m²")
    spectrum.set_title("Spectrum in the breeder")
    return figure


def sphere(result: h5py.File) -> Figure:
    reference = json.loads(REFERENCE.read_text())
    edges = np.array(reference["group_edges_eV"]) / 1e6
    middles, widths = np.sqrt(edges[:-1] * edges[1:]), np.diff(np.log(edges))
    measured, openmc = (np.array(reference[name]["mean"]) for name in ("measured", "openmc"))
    errors = np.array(reference["measured"]["std_err"])
    ours = result["zones/outside/leakage/mean"][:]

    figure, (leakage, ratio) = plt.subplots(
        2, 1, figsize=(7, 5.6), sharex=True, height_ratios=[2, 1], layout="constrained"
    )
    for axes, scale in ((leakage, widths), (ratio, measured)):
        axes.stairs(ours / scale, edges, baseline=None, label="neutral")
        axes.plot(middles, openmc / scale, "x", label="OpenMC, on the same mesh")
        axes.errorbar(
            middles,
            measured / scale,
            errors / scale,
            fmt="k.",
            label="measured: Ichihara et al., OKTAVIAN (IAEA, CC BY 4.0)",
        )
    leakage.set(xscale="log", yscale="log", ylabel="leakage per lethargy and source neutron")
    leakage.legend()
    ratio.set(xlabel="energy, MeV", ylabel="over measured")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("result", type=Path, help="blanket.h5 or aluminium_sphere.h5")
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    with h5py.File(arguments.result) as result:
        figure = blanket(result) if "zones/blanket" in result else sphere(result)
    figure.savefig(arguments.picture, dpi=90)


if __name__ == "__main__":
    main()

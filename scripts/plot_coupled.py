"""Draws the manual's figures from the results of data/cooled_blanket.toml and data/liquid_pulse.toml."""

import argparse
from pathlib import Path

import h5py
import matplotlib.pyplot as plt
from matplotlib.figure import Figure


def blanket(result: h5py.File) -> Figure:
    figure, rows = plt.subplots(2, 1, figsize=(8, 3.6), sharex=True, layout="constrained")
    x, y = result["mesh/x"][:] * 100, result["mesh/y"][:] * 100
    panels = (("heating", 1e-6, "heating, MW/m³", "viridis"), ("temperature", 1, "temperature, K", "inferno"))
    for axes, (name, scale, label, colours) in zip(rows, panels, strict=True):
        values = result["fields"][name][:] * scale
        figure.colorbar(axes.pcolormesh(x, y, values, cmap=plt.get_cmap(colours, 24)), label=label, aspect=10)
        axes.set(ylabel="y, cm", aspect="equal")
    rows[-1].set_xlabel("x, cm")
    return figure


def pulse(result: h5py.File) -> Figure:
    figure, columns = plt.subplots(1, 3, figsize=(9, 2.3), sharey=True, layout="constrained")
    x, y = result["mesh/x"][:] * 100, result["mesh/y"][:] * 100
    rise = {step: (result[f"steps/{step}/pressure"][:] - result["steps/0/pressure"][:]) / 1e6 for step in (1, 6, 12)}
    top = rise[1].max()
    for axes, (step, values) in zip(columns, rise.items(), strict=True):
        colours = axes.pcolormesh(x, y, values, vmin=-top, vmax=top, cmap=plt.get_cmap("RdBu_r", 31))
        lithium = result[f"steps/{step}/fraction_lithium"][:]
        axes.contour((x[:-1] + x[1:]) / 2, (y[:-1] + y[1:]) / 2, lithium, [0.5], colors="grey", linewidths=0.7)
        axes.set(xlabel="x, cm", aspect="equal", title=f"{result['time/edges'][step] * 1e6:g} µs")
    columns[0].set_ylabel("y, cm")
    figure.colorbar(colours, ax=columns, label="rise of pressure, MPa", aspect=12, shrink=0.85)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("result", type=Path, help="cooled_blanket.h5 or liquid_pulse.h5")
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    with h5py.File(arguments.result) as result:
        figure = pulse(result) if "fields/pressure" in result else blanket(result)
    figure.savefig(arguments.picture, dpi=90)


if __name__ == "__main__":
    main()

"""Slices, profiles and spectra, with their errors. Each function draws on `ax`, or on a new figure, and returns it."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize

from neutral.errors import InputError
from neutral.reports import CellTally, Floats, ZoneTally

DECADES = 6
"""The most that a logarithmic colour scale shows."""


def plot_slice(
    tally: CellTally,
    normal: str = "z",
    at: Mapping[str, float] | None = None,
    *,
    errors: bool = False,
    log: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The plane of cells across `normal`, per volume, or with `errors` its relative standard error.

    The plane goes through `at`, such as {"z": 0.1}, or else through the greatest value. A 2D mesh is one plane across
    z. The scale is logarithmic where the values span more than two decades, unless `log` says otherwise.
    """
    if normal != "z":
        _axis(tally, normal)
        if len(tally.edges) == 2:
            raise InputError(f"normal: is {normal!r}, but a 2D mesh has one slice, across z. Plot a profile.")
    across, up = (axis for axis in range(3) if "xyz"[axis] != normal)
    mean, std_err, label, place = _cut(tally, (across, up), at or {})
    if not errors:
        shown, norm = mean, _colour_scale(mean, log)
    elif std_err is None:
        raise InputError("errors: the tally has none. They need tallies.cell_errors, and more than one batch.")
    else:
        shown = 100 * np.divide(std_err, abs(mean), out=np.full_like(mean, np.nan), where=mean != 0)
        norm, label = Normalize(vmin=0), "standard error, % of the mean"
    ax = ax or _new_axes()
    x, y = tally.edges[across], tally.edges[up]
    # This draws one image, where pcolormesh would draw each of millions of cells.
    image = ax.pcolorfast(x, y, shown, norm=norm, cmap="viridis" if errors else "inferno")
    ax.figure.colorbar(image, ax=ax, label=label, extend="min" if isinstance(norm, LogNorm) else "neither")
    squarish = 0.2 < np.ptp(x) / np.ptp(y) < 5
    ax.set(xlabel=f"{'xyz'[across]}, m", ylabel=f"{'xyz'[up]}, m", title=place, aspect="equal" if squarish else "auto")
    return ax


def plot_profile(
    tally: CellTally,
    along: str = "x",
    at: Mapping[str, float] | None = None,
    *,
    log: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """One row of cells, per volume, with bars of one standard error.

    The row goes through `at`, such as {"y": 0.1}. Along an axis that `at` lacks, it goes through the greatest value.
    """
    axis = _axis(tally, along)
    mean, std_err, label, place = _cut(tally, (axis,), at or {})
    edges = tally.edges[axis]
    ax = ax or _new_axes()
    _draw_bins(ax, edges, (edges[:-1] + edges[1:]) / 2, mean, std_err)
    ax.set(xlabel=f"{along}, m", ylabel=label, title=place, yscale="log" if _is_log(mean, log) else "linear")
    return ax


def plot_spectrum(tally: ZoneTally, *, log: bool | None = None, ax: Axes | None = None) -> Axes:
    """A zone's groups, per unit of lethargy, with bars of one standard error; a line for each nuclide.

    A group that starts at 0 eV has no width in lethargy, so such a spectrum is drawn for each group as it is.
    """
    edges = tally.group_edges
    if edges is None:
        raise InputError(f"zone {tally.zone!r}: has no group_edges, so it has no spectrum.")
    ax = ax or _new_axes()
    if edges[0] > 0:
        widths, middles, per = np.diff(np.log(edges)), np.sqrt(edges[:-1] * edges[1:]), "per lethargy"
        ax.set_xscale("log")
    else:
        widths, per = np.ones(len(edges) - 1), "in each group"
        middles = np.append(edges[1] / 2, np.sqrt(edges[1:-1] * edges[2:]))
        ax.set_xscale("symlog", linthresh=edges[1])
    means = np.atleast_2d(tally.mean) / widths
    for row, name in enumerate(tally.nuclides or [tally.zone]):
        std_err = None if tally.std_err is None else np.atleast_2d(tally.std_err)[row] / widths
        _draw_bins(ax, edges, middles, means[row], std_err, name)
    if tally.nuclides:
        ax.legend()
    ax.set(xlabel="energy, eV", ylabel=f"{_words(tally.score)} {per}, {tally.units}")
    ax.set_yscale("log" if _is_log(means, log) else "linear")
    ax.set_title(tally.zone, parse_math=False)
    return ax


def _new_axes() -> Axes:
    return plt.figure(layout="constrained").add_subplot()


def _words(score: str) -> str:
    return score.replace("_", " ")


def _axis(tally: CellTally, name: str) -> int:
    names = list("xyz"[: len(tally.edges)])
    if name not in names:
        raise InputError(f"{name!r} is no axis of the mesh, which has {', '.join(names)}.")
    return names.index(name)


def _cut(tally: CellTally, kept: tuple[int, ...], at: Mapping[str, float]) -> tuple[Floats, Floats | None, str, str]:
    """The means and errors along the axes `kept`, per volume; their label; and where the other axes are cut."""
    per_volume = tally.score != "fluence"
    volumes = tally.volumes if per_volume else np.broadcast_to(1.0, tally.mean.shape)
    cells = [slice(0, len(edges) - 1) for edges in tally.edges]
    for name, position in at.items():
        axis = _axis(tally, name)
        edges = tally.edges[axis]
        if not edges[0] <= position <= edges[-1]:
            raise InputError(f"at: {name} is {position} m, but the mesh is from {edges[0]:g} to {edges[-1]:g} m.")
        if axis not in kept:
            cell = int(np.searchsorted(edges[1:-1], position, side="right"))
            cells[axis] = slice(cell, cell + 1)
    left = tally.mean.T[tuple(cells)] / volumes.T[tuple(cells)]
    peak = [span.start + cell for span, cell in zip(cells, np.unravel_index(left.argmax(), left.shape), strict=True)]

    index = tuple(slice(None) if axis in kept else cell for axis, cell in enumerate(peak))[::-1]
    place = ", ".join(
        f"{'xyz'[axis]} from {tally.edges[axis][cell]:.4g} to {tally.edges[axis][cell + 1]:.4g} m"
        for axis, cell in enumerate(peak)
        if axis not in kept
    )
    std_err = None if tally.std_err is None else tally.std_err[index] / volumes[index]
    label = f"{_words(tally.score)}, {tally.units}{' per m^3' if per_volume else ''}"
    return tally.mean[index] / volumes[index], std_err, label, place


def _is_log(values: Floats, log: bool | None) -> bool:
    positive = values[values > 0]
    if positive.size == 0:
        return False
    return bool(values.min() >= 0 and positive.max() > 100 * positive.min()) if log is None else log


def _colour_scale(values: Floats, log: bool | None) -> Normalize:
    if not _is_log(values, log):
        return Normalize()
    return LogNorm(max(values[values > 0].min(), values.max() / 10**DECADES), values.max())


def _draw_bins(
    ax: Axes, edges: Floats, middles: Floats, mean: Floats, std_err: Floats | None, label: str | None = None
) -> None:
    steps = ax.stairs(mean, edges, baseline=None, label=label)
    if std_err is not None:
        ax.errorbar(middles, mean, std_err, fmt="none", ecolor=steps.get_edgecolor(), elinewidth=1, alpha=0.7)

"""The command `neutral-plot`, which is also `python -m neutral plot`."""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from neutral.errors import InputError
from neutral.plot import plot_profile, plot_slice, plot_spectrum
from neutral.result import Result

Panel = Callable[..., object]
MOST_SPECTRA = 6


def coordinate(text: str) -> tuple[str, float]:
    axis, _, position = text.partition("=")
    return axis, float(position)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="neutral-plot", description="Draws a result of neutral, with its errors.")
    add = parser.add_argument
    add("result", type=Path, metavar="RESULT.h5")
    add("kind", nargs="?", choices=["slice", "profile", "spectrum"], help="default: all that the result has")
    add("--score", help="default: energy_deposition, or else the first; for spectra, each")
    add("--step", type=int, metavar="K", help="one step, from 1, of a run with each_step (default: the whole run)")
    add("--normal", choices=["x", "y", "z"], default="z", help="the axis that a slice lies across (default: z)")
    add("--along", choices=["x", "y", "z"], default="x", help="the axis of a profile (default: x)")
    add("--at", type=coordinate, action="append", default=[], metavar="y=0.1", help="where to cut (default: the peak)")
    add("--zone", help="the zone of a spectrum (default: each that has group_edges)")
    add("--log", action=argparse.BooleanOptionalAction, help="default: where values span more than two decades")
    add("-o", "--output", type=Path, metavar="FILE", help="default: RESULT.png, in the current folder")
    add("--show", action="store_true", help="open a window, and write only what --output names")
    return parser


def cell_panels(result: Result, arguments: argparse.Namespace) -> list[Panel]:
    default = "energy_deposition" if "energy_deposition" in result.scores or not result.scores else result.scores[0]
    tally = result.tally(arguments.score or default, arguments.step)
    at = dict(arguments.at)
    panels: list[Panel] = []
    if arguments.kind != "profile":
        panels.append(partial(plot_slice, tally, arguments.normal, at))
        if tally.std_err is not None:
            panels.append(partial(plot_slice, tally, arguments.normal, at, errors=True))
    if arguments.kind != "slice":
        panels.append(partial(plot_profile, tally, arguments.along, at))
    return panels


def spectrum_panels(result: Result, arguments: argparse.Namespace) -> list[Panel]:
    """A zone that is asked for by name must have a spectrum. Others that have none are passed over."""
    if arguments.zone:
        scores = [arguments.score] if arguments.score else result.zones.get(arguments.zone, [""])
        tallies = [result.zone_tally(arguments.zone, score, arguments.step) for score in scores]
    else:
        held = [(zone, score) for zone, scores in result.zones.items() for score in scores]
        tallies = [result.zone_tally(*names, arguments.step) for names in held if arguments.score in (None, names[1])]
        tallies = [tally for tally in tallies if tally.group_edges is not None]
    if len(tallies) > MOST_SPECTRA:
        print(f"Drew {MOST_SPECTRA} of {len(tallies)} spectra. Choose with --zone and --score.", file=sys.stderr)
    return [partial(plot_spectrum, tally) for tally in tallies[:MOST_SPECTRA]]


def draw(result: Result, arguments: argparse.Namespace) -> Figure:
    spectra = spectrum_panels(result, arguments) if arguments.kind in (None, "spectrum") else []
    in_cells = arguments.score in result.scores if arguments.score else bool(result.scores)
    only_spectra = arguments.kind == "spectrum" or (spectra and (arguments.zone or not in_cells))
    panels = ([] if only_spectra else cell_panels(result, arguments)) + spectra
    if not panels:
        raise InputError(f"{arguments.result}: has no such spectrum. One needs a zone with group_edges.")
    columns = min(len(panels), 2)
    rows = -(-len(panels) // columns)
    figure = plt.figure(figsize=(5.6 * columns, 3.8 * rows), layout="constrained")
    for number, panel in enumerate(panels, 1):
        panel(ax=figure.add_subplot(rows, columns, number), log=arguments.log)
    figure.suptitle(arguments.result.name + (f", step {arguments.step}" if arguments.step else ""), parse_math=False)
    return figure


def main(words: Sequence[str] | None = None) -> int:
    """Returns the exit status: 2 for bad input."""
    arguments = make_parser().parse_intermixed_args(words)
    try:
        with Result(arguments.result) as result:
            figure = draw(result, arguments)
        if arguments.output or not arguments.show:
            output = arguments.output or Path(arguments.result.stem + ".png")
            figure.savefig(output, format=output.suffix[1:] or "png")
            print(f"Wrote {output}")
    except (ValueError, OSError) as error:
        print(f"neutral-plot: {error}", file=sys.stderr)
        return 2
    if arguments.show:
        plt.show()
    plt.close(figure)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[2:] if sys.argv[1:2] == ["plot"] else None))

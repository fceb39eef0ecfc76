"""What the program's commands `run`, `check` and `list` do. Each returns the document that `--json` prints."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from neutral import _core, _deck
from neutral._deck import AnyProblem
from neutral._ranks import Comm, ranks_of
from neutral.options import Options
from neutral.problem import File

if TYPE_CHECKING:
    from typing_extensions import Unpack


def run(
    problem: AnyProblem,
    output: File | None = None,
    *,
    overrides: Mapping[str, Any] | None = None,
    progress: Callable[[float], object] | None = None,
    comm: Comm = None,
    plugins: File | Sequence[File] = (),
    **options: Unpack[Options],
) -> dict[str, Any]:
    """Takes the problem's steps, and writes a result file if `output` names one. The rest is as for `Solver`."""
    settings = {**options, "output": "none" if output is None else output}
    return _deck.read(problem, overrides, settings, plugins, ranks_of(comm), hosted=False).run(progress)


def check(
    problem: AnyProblem,
    *,
    overrides: Mapping[str, Any] | None = None,
    comm: Comm = None,
    plugins: File | Sequence[File] = (),
    **options: Unpack[Options],
) -> dict[str, Any]:
    """Raises what `run` would before its first step. Otherwise it settles each "auto", and estimates the memory."""
    settings = {**options, "output": "none"}
    return _deck.read(problem, overrides, settings, plugins, ranks_of(comm), hosted=False).check()


def offer(plugins: File | Sequence[File] = ()) -> dict[str, Any]:
    """The trackers, devices and other choices of this build on this machine."""
    return _core.offer(_deck.plugin_files(plugins))

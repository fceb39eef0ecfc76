"""Hands a problem to the library's deck reader, which does all the checking of keys and values."""

import dataclasses
import numbers
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from neutral import _core
from neutral.errors import InputError
from neutral.problem import File, Problem, Score

AnyProblem: TypeAlias = Problem | Mapping[str, Any] | File
"""Objects, nested dictionaries with a deck's keys, or the name of a deck."""


def encoded(text: File) -> bytes:
    return text.encode(errors="surrogateescape") if isinstance(text, str) else os.fsencode(text)


def file_name(key: str, file: File) -> bytes:
    name = encoded(file)
    if b"\0" in name:
        raise InputError(f"{key}: is {file!r}, but the name of a file cannot hold a NUL.")
    return name


def tree(value: Any, key: str) -> Any:
    """`value` as dictionaries, lists, numbers and bytes. A member that is None is left out."""
    if isinstance(value, np.ndarray | np.generic):
        if value.ndim > 1:
            raise InputError(
                f"{key}: is an array of shape {value.shape}, but a problem holds no values by cell. "
                "Give them to the solver's set_density or set_source."
            )
        value = value.tolist()
    if isinstance(value, int) and abs(value) < 2**63:
        return value if isinstance(value, bool) else int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, str | os.PathLike):
        return encoded(value)
    if dataclasses.is_dataclass(value):
        members = {field.name.rstrip("_"): getattr(value, field.name) for field in dataclasses.fields(value)}
        under = getattr(value, "_under", None)
        value = {"mixes": members.pop("mixes", None), under: members} if under else members
    prefix = key + "." if key else ""
    if isinstance(value, Mapping):
        return {encoded(str(name)): tree(part, f"{prefix}{name}") for name, part in value.items() if part is not None}
    if isinstance(value, Sequence):
        return [tree(item, f"{prefix}{index}") for index, item in enumerate(value)]
    raise TypeError(f"{key}: is {value!r}, but must be a number, text, a list, a dictionary or a part of a Problem.")


def score_number(score: Score) -> int:
    return _core.read_score(tree(score, "score"))


def plugin_files(plugins: File | Sequence[File]) -> list[bytes]:
    return [file_name("plugins", file) for file in ([plugins] if isinstance(plugins, str | os.PathLike) else plugins)]


def read(
    problem: AnyProblem,
    overrides: Mapping[str, Any] | None,
    options: Mapping[str, Any],
    plugins: File | Sequence[File],
    ranks: _core.Ranks,
    *,
    hosted: bool,
) -> _core.Deck:
    def arguments() -> tuple[object, ...]:
        if not isinstance(problem, Problem | Mapping | str | os.PathLike):
            raise TypeError(f"problem: is {problem!r}, but must be a Problem, a dictionary or the name of a deck.")
        source = file_name("problem", problem) if isinstance(problem, str | os.PathLike) else tree(problem, "")
        changes = {**(overrides or {}), **{f"run.{name}": value for name, value in options.items()}}
        return source, tree(changes, ""), plugin_files(plugins), hosted, ranks

    def warn() -> tuple[()]:
        for warning in deck.warnings():
            warnings.warn(warning, stacklevel=4)
        return ()

    deck = ranks.call(_core.read_deck, arguments)
    return ranks.call(lambda: deck, warn)  # a filter may make a warning an error

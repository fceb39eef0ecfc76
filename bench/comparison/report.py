"""Tables in Markdown, which are printed a row at a time."""

import sys
from dataclasses import dataclass, field

from .programs import Timing


@dataclass
class Report:
    short: int = 0  # figures that miss their targets
    wrong: list[str] = field(default_factory=list)  # answers that differ

    def table(self, title: str, *columns: str) -> None:
        print(f"\n### {title}\n")
        self.row(*columns)
        print("|---" * len(columns) + "|")

    def row(self, *cells: str) -> None:
        print("| " + " | ".join(cells) + " |", flush=True)

    def at_least(self, figure: float, target: float | None, form: str) -> str:
        """The figure, with its target in brackets."""
        return form.format(figure) if target is None else self._beside(figure, target, form, figure >= target)

    def at_most(self, figure: float, limit: float, form: str) -> str:
        return self._beside(figure, limit, form, figure <= limit)

    def agreement(self, name: str, counts: tuple[int, ...], expected: tuple[int, ...]) -> str:
        """Rounding can send a rare history another way, so a count may be off by 1e-6 or by 10."""
        if counts == expected:
            return "equal"
        pairs = list(zip(counts, expected, strict=True))
        difference = f"off by {max(abs(count - other) for count, other in pairs)}"
        if all(abs(count - other) <= max(10, 1e-6 * other) for count, other in pairs):
            return difference
        self.wrong.append(f"{name}: counted {counts} facets and collisions, against {expected}")
        return f"{difference} WRONG"

    def finish(self, program: str) -> int:
        """Prints the misses and the wrong answers, and returns the exit status."""
        print(f"\nFigures short of their targets: {self.short}")
        for line in self.wrong:
            print(f"{program}: {line}", file=sys.stderr)
        return 1 if self.wrong else 0

    def _beside(self, figure: float, target: float, form: str, met: bool) -> str:
        self.short += not met
        return f"{form.format(figure)} ({form.format(target)}){'' if met else ' SHORT'}"


def scientific(number: float) -> str:
    mantissa, exponent = f"{number:.2e}".split("e")
    return f"{mantissa}e{int(exponent)}"


def rate(timing: Timing) -> str:
    """The median, and half the range of the runs."""
    return scientific(timing.rate) + (f" ±{timing.spread / 2:.0%}" if len(timing.runs) > 1 else "")

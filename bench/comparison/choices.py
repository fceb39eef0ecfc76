"""Trackers, layouts, lookups and tally modes, against each other and against what `auto` chooses."""

from . import problems
from .problems import Problem
from .programs import Programs, Timing
from .report import Report, scientific

TRACKERS = ("histories", "events-sorted", "events-predicated", "blocked", "tiled")
LAYOUTS = ("aos", "soa", "aosoa")
OTHER_OPTIONS = (("lookup", "binary"), ("lookup", "unionised"), ("tally", "atomic"), ("tally", "private"))
SHARE_OF_BEST = 0.9


def measure(programs: Programs, report: Report, problem: Problem, simd: str, **choice: str) -> Timing:
    """Trackers that take every particle through every cell get few particles, since they are slow."""
    few = choice["tracker"] != "tiled"
    options = [word for key, value in choice.items() for word in (f"--{key}", value)]
    timing = programs.ours(problem, simd, *options, few=few)
    expected = programs.ours(problem, simd, few=few).last.counts
    report.agreement(f"{problem.name}, {' '.join(options)}", timing.last.counts, expected)
    return timing


def matrix(programs: Programs, report: Report) -> None:
    report.table("Tracker x layout, events/s", "problem", "SIMD", "tracker", *LAYOUTS)
    for problem in programs.chosen(problems.decks()):
        for simd in programs.settings.simd:
            for tracker in TRACKERS:
                timings = [measure(programs, report, problem, simd, tracker=tracker, layout=one) for one in LAYOUTS]
                report.row(problem.name, simd, tracker, *(scientific(timing.rate) for timing in timings))


def rivals(programs: Programs, report: Report, problem: Problem, simd: str, tracker: str) -> dict[str, float]:
    """A tracker in each layout, and then in its best layout with each other lookup and tally mode."""
    timings = {one: measure(programs, report, problem, simd, tracker=tracker, layout=one) for one in LAYOUTS}
    layout = max(timings, key=lambda one: timings[one].rate)
    for key, value in OTHER_OPTIONS:
        if timings[layout].last.details["config"][key] != value:
            choice = {"tracker": tracker, "layout": layout, key: value}
            timings[f"{layout} {value}"] = measure(programs, report, problem, simd, **choice)
    return {f"{tracker} {name}": timing.rate for name, timing in timings.items()}


def auto(programs: Programs, report: Report) -> None:
    columns = ("auto, events/s", "best choice", "share of it (target)", "best of another tracker", "auto over that")
    report.table("What auto chooses", "problem", "SIMD", *columns)
    for problem in programs.chosen([*problems.decks(), *problems.varied(), *problems.cubes(), *problems.untuned()]):
        for simd in programs.settings.simd:
            chosen = programs.ours(problem, simd)
            rates = {tracker: rivals(programs, report, problem, simd, tracker) for tracker in TRACKERS}
            best = {tracker: max((rate, name) for name, rate in rates[tracker].items()) for tracker in TRACKERS}
            top, top_name = max(best.values())
            own = chosen.last.details["config"]["tracker"]
            other, other_name = max(best[tracker] for tracker in TRACKERS if tracker != own)
            share = report.at_least(chosen.rate / top, SHARE_OF_BEST, "{:.0%}")
            lead = f"{chosen.rate / other:.1f}x"
            report.row(problem.name, simd, scientific(chosen.rate), top_name, share, other_name, lead)

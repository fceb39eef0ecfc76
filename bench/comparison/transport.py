"""Whole runs: beside upstream, under standard physics, and over threads."""

from collections.abc import Sequence

from . import problems
from .problems import Problem
from .programs import Programs, Timing
from .report import Report, rate

Targets = dict[str, float]  # times upstream's events a second, by instruction set

DECK_TARGETS: dict[str, Targets] = {
    "stream": {"avx512": 20, "avx2": 18},
    "scatter": {"avx512": 12, "avx2": 9},
    "csp": {"avx512": 15, "avx2": 13},
    "split": {"avx512": 12, "avx2": 9},
}
VARIED_TARGETS: Targets = {"avx512": 10, "avx2": 8}
CUBE_TARGETS: Targets = {"avx512": 8, "avx2": 5}
UNTUNED_TARGETS: Targets = {"avx512": 8, "avx2": 6}
SHARE_OF_MINIAPP = {1: 2 / 3, 16: 1 / 2}  # by batches
EFFICIENCY = 0.8


def memory(programs: Programs, report: Report, problem: Problem, timing: Timing) -> str:
    """256 bytes a particle, 64 a cell and 16 for each further tally, 4 MB a thread, and the program with its data."""
    config = timing.last.details["config"]
    cells = programs.check_ours(problem)["cells"]
    limit = 256 * config["particles"] + (48 + 16 * config["batches"]) * cells + 4e6 * config["threads"] + 40e6
    return report.at_most(timing.peak_bytes / 1e6, limit / 1e6, "{:.0f}")


def beside_upstream(
    programs: Programs, report: Report, title: str, rows: Sequence[tuple[Problem, Problem, Targets]]
) -> None:
    """Each row is our problem, upstream's, and the targets."""
    report.table(title, "problem", "SIMD", "upstream, events/s", "ours", "ratio (target)", "MB (limit)", "counts")
    for problem, baseline, targets in rows:
        if not programs.chosen([problem]):
            continue
        theirs = programs.upstream(baseline)
        for simd in programs.settings.simd:
            counts = ""
            if problem == baseline and simd == programs.settings.simd[0]:
                same_histories = programs.run_ours(problem, programs.settings.few_particles, "--simd", simd)
                counts = report.agreement(problem.name, same_histories.counts, theirs.last.counts)
            ours = programs.ours(problem, simd)
            if simd != programs.settings.simd[0]:
                first = programs.ours(problem, programs.settings.simd[0])
                counts = report.agreement(f"{problem.name}, {simd}", ours.last.counts, first.last.counts)
            ratio = report.at_least(ours.rate / theirs.rate, targets.get(simd), "{:.1f}x")
            used = memory(programs, report, problem, ours)
            report.row(problem.name, simd, rate(theirs), rate(ours), ratio, used, counts)


def decks(programs: Programs, report: Report) -> None:
    rows = [(deck, deck, DECK_TARGETS[deck.name]) for deck in problems.decks()]
    beside_upstream(programs, report, "The four decks", rows)


def varied(programs: Programs, report: Report) -> None:
    rows = [(problem, problems.deck("stream"), VARIED_TARGETS) for problem in problems.varied()]
    beside_upstream(programs, report, "A different density in every cell, beside upstream on stream", rows)


def cubes(programs: Programs, report: Report) -> None:
    rows = [(problem, problems.deck("stream"), CUBE_TARGETS) for problem in problems.cubes()]
    beside_upstream(programs, report, "3D, a different density in every cell, beside upstream on stream", rows)


def untuned(programs: Programs, report: Report) -> None:
    rows = [(problem, problem, UNTUNED_TARGETS) for problem in problems.untuned()]
    beside_upstream(programs, report, "Problems that nothing was tuned to", rows)


def standard(programs: Programs, report: Report) -> None:
    columns = ("problem", "SIMD", "events a particle", "events/s", "share of the mini-app's (target)", "MB (limit)")
    report.table("Standard physics", *columns)
    for deck in problems.decks():
        for batches, target in SHARE_OF_MINIAPP.items():
            problem = deck.with_options(f"{deck.name}, batches={batches}", "--batches", str(batches))
            for simd in programs.settings.simd if programs.chosen([problem]) else []:
                ours = programs.ours(problem, simd)
                share = report.at_least(ours.rate / programs.ours(deck, simd).rate, target, "{:.2f}")
                events = f"{sum(ours.last.counts) / programs.settings.particles:.0f}"
                report.row(problem.name, simd, events, rate(ours), share, memory(programs, report, problem, ours))


def scaling(programs: Programs, report: Report) -> None:
    """The ceiling is what one thread keeps of its rate when every core is busy: shared cores, clocks and caches."""
    threads = programs.settings.threads
    columns = ("events/s on 1", f"on {threads}", "efficiency (target)", "ceiling", "totals")
    report.table("Threads", "problem", "SIMD", *columns)
    point = problems.point_source()
    for problem in programs.chosen([point, *problems.decks()]):
        for simd in programs.settings.simd:
            one, many = programs.ours(problem, simd, threads=1), programs.ours(problem, simd)
            same = one.last.details["totals"] == many.last.details["totals"]
            if not same:
                report.wrong.append(f"{problem.name}: the totals differ between 1 thread and {threads}")
            efficiency = report.at_least(many.rate / one.rate / threads, EFFICIENCY, "{:.0%}")
            # A large mesh for every core might not fit in memory.
            ceiling = f"{programs.side_by_side(problem, simd).rate / one.rate:.0%}" if problem == point else ""
            report.row(problem.name, simd, rate(one), rate(many), efficiency, ceiling, "same bits" if same else "WRONG")

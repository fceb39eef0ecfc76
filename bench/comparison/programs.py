"""Runs our programs and the peers, and repeats each measurement."""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .problems import DENSITY_FILE, Problem, write_folder


class ProgramError(Exception):
    pass


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    peak_bytes: int


def execute(command: Sequence[object], folder: Path, threads: int, bind: bool = True) -> Finished:
    words = [str(word) for word in command]
    # Bound, every process of one thread would take the first core.
    environment = {"OMP_PROC_BIND": str(bind and threads > 1), **os.environ, "OMP_NUM_THREADS": str(threads)}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(words, cwd=folder, env=environment, stdout=output, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if child.returncode != 0:
            message = errors.read() or output.read()[-2000:]
            raise ProgramError(f"{' '.join(words)} ended with status {child.returncode}:\n{message}")
        return Finished(output.read(), seconds, usage.ru_maxrss * 1024)


def numbers_after(label: str, output: str) -> list[float]:
    found = re.findall(rf"^{label} +([\d.,]+)s? *$", output, re.MULTILINE)
    if not found:
        raise ProgramError(f"The peer printed no line that starts with '{label}':\n{output[-2000:]}")
    return [float(number.replace(",", "")) for number in found]


@dataclass(frozen=True)
class Run:
    seconds: float
    counts: tuple[int, ...]  # facets and collisions, or lookups
    peak_bytes: int
    details: dict[str, Any] = field(default_factory=dict)


def run_of(done: Finished) -> Run:
    """From the JSON summary of `neutral run`."""
    summary = json.loads(done.output)
    counts = tuple(sum(step[kind] for step in summary["steps"]) for kind in ("facets", "collisions"))
    return Run(summary["transport_seconds"], counts, done.peak_bytes, summary)


@dataclass(frozen=True)
class Timing:
    runs: list[Run]

    @property
    def last(self) -> Run:
        return self.runs[-1]

    @property
    def seconds(self) -> float:
        return statistics.median(run.seconds for run in self.runs)

    @property
    def rate(self) -> float:
        return sum(self.last.counts) / self.seconds

    @property
    def spread(self) -> float:
        return (max(run.seconds for run in self.runs) - min(run.seconds for run in self.runs)) / self.seconds

    @property
    def peak_bytes(self) -> int:
        return max(run.peak_bytes for run in self.runs)


@dataclass(frozen=True)
class Settings:
    programs: Path
    upstream: Path | None
    xsbench: Path | None
    simd: list[str]
    threads: int
    particles: int
    few_particles: int
    warmup: int
    repeat: int
    patience: float
    only: str


class Programs:
    """Each measurement is taken once, however many cases ask for it."""

    def __init__(self, settings: Settings, scratch: Path) -> None:
        self.settings = settings
        self.scratch = scratch
        self._decks: dict[Problem, Path] = {}
        self._timings: dict[tuple[object, ...], Timing] = {}

    def chosen(self, problems: Sequence[Problem]) -> list[Problem]:
        return [problem for problem in problems if re.search(self.settings.only, problem.name)]

    def repeated(self, key: tuple[object, ...], run: Callable[[], Run]) -> Timing:
        """Once patience is spent no further run starts, and a warm-up that spends it counts as the only run."""
        if key not in self._timings:
            deadline = time.monotonic() + self.settings.patience
            runs = [run()]
            while len(runs) < self.settings.warmup + self.settings.repeat and time.monotonic() < deadline:
                runs.append(run())
            self._timings[key] = Timing(runs[self.settings.warmup :] or runs[-1:])
        return self._timings[key]

    def neutral(self, *arguments: object, threads: int | None = None) -> Finished:
        return execute([self.settings.programs / "neutral", *arguments], self.scratch, threads or self.settings.threads)

    def deck(self, problem: Problem) -> Path:
        if problem not in self._decks:
            path = self._decks[problem] = write_folder(problem, self.scratch / str(len(self._decks)))
            if problem.density:
                writer = self.settings.programs / "neutral_random_density"
                execute([writer, DENSITY_FILE, *problem.density], path.parent, 1)
        return self._decks[problem]

    def run_ours(self, problem: Problem, particles: int, *options: str, threads: int | None = None) -> Run:
        arguments = ["--particles", particles, "--output", "none", "--json", *problem.options, *options]
        return run_of(self.neutral("run", self.deck(problem), *arguments, threads=threads))

    def ours(self, problem: Problem, simd: str, *options: str, few: bool = False, threads: int | None = None) -> Timing:
        particles = self.settings.few_particles if few else self.settings.particles
        threads = threads or self.settings.threads
        return self.repeated(
            (problem, simd, options, particles, threads),
            lambda: self.run_ours(problem, particles, "--simd", simd, *options, threads=threads),
        )

    def side_by_side(self, problem: Problem, simd: str) -> Timing:
        """A process of one thread on every core, each with the whole problem. They share nothing but the machine."""
        self.deck(problem)

        def one(_: int) -> Run:
            return self.run_ours(problem, self.settings.particles, "--simd", simd, threads=1)

        with ThreadPoolExecutor(self.settings.threads) as pool:
            return Timing(list(pool.map(one, range(self.settings.threads))))

    def check_ours(self, problem: Problem) -> dict[str, Any]:
        report: dict[str, Any] = json.loads(self.neutral("check", self.deck(problem), "--json").output)
        return report

    def upstream(self, problem: Problem) -> Timing:
        deck = self.deck(problem).with_name("upstream.params")
        deck.write_text(re.sub(r"(?m)^nparticles .*", f"nparticles {self.settings.few_particles}", problem.deck))

        def run() -> Run:
            done = execute([self.settings.upstream, deck.name], deck.parent, self.settings.threads)
            counts = tuple(int(sum(numbers_after(kind, done.output))) for kind in ("Facets", "Collisions"))
            return Run(numbers_after("Final Wallclock", done.output)[0], counts, done.peak_bytes)

        return self.repeated(("upstream", problem), run)

    def xsbench(self, *options: str) -> Timing:
        threads = self.settings.threads

        def run() -> Run:
            command = [self.settings.xsbench, "-m", "event", "-s", "large", "-t", threads, *options]
            done = execute(command, self.scratch, threads)
            lookups = numbers_after("Lookups:", done.output)[0]
            return Run(lookups / numbers_after("Lookups/s:", done.output)[0], (int(lookups),), done.peak_bytes)

        return self.repeated(("xsbench", options), run)

    def kernels(self, pattern: str) -> dict[str, Timing]:
        """The benchmarks of neutral_bench whose names match. Each warms up while it finds its count of iterations."""
        command = [self.settings.programs / "neutral_bench", f"--benchmark_filter={pattern}", "--benchmark_format=json"]
        command += ["--benchmark_min_time=0.05", f"--benchmark_repetitions={self.settings.repeat}"]
        # Google Benchmark's own threads would all inherit the core that OpenMP binds the first one to.
        done = execute(command, self.scratch, self.settings.threads, bind=False)
        timings: dict[str, Timing] = {}
        for row in json.loads(done.output)["benchmarks"]:
            if row.get("error_occurred"):
                raise ProgramError(f"{row['name']}: {row['error_message']}")
            if row["run_type"] == "iteration":
                name = row["name"].replace("/real_time", "").removesuffix("/threads:1")
                run = Run(1.0 / row["items_per_second"], (1,), done.peak_bytes, row)
                timings.setdefault(name, Timing([])).runs.append(run)
        return timings

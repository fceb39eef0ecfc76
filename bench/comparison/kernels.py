"""What neutral_bench measures: the lookup workload, the small job, and kernels as shares of the machine's limits."""

from .problems import DATA
from .programs import Programs, Run
from .report import Report, rate

LOOKUP_TARGET = 5.0
STEP_MS = 1.0
COMMAND_MS = 50.0


def bounds(simd: str) -> dict[str, dict[str, int]]:
    """For each kernel, the operations that one item takes of the unit that binds it, counted from its source."""
    # AVX2 takes several operations for a rotation, a 64-bit product, or an exclusive or of three words.
    threefry, philox, pcg = (72, 70, 18) if simd == "avx512" else (94, 90, 42)
    return {
        "generator/threefry": {f"integer_add/{simd}": threefry},
        "generator/philox": {f"integer_add/{simd}": philox},
        "generator/pcg": {f"integer_add/{simd}": pcg},
        "kinematics/elastic": {f"root/{simd}": 4, f"divide/{simd}": 2},
        "kinematics/free_path": {f"multiply_add/{simd}": 16},
        "lookup/hash/30000": {"random_read/4MiB": 3},
        "lookup/hash/3000000": {"random_read/512MiB": 3},
        "walk/2d": {"read_add_write/128KiB": 1},
        "walk/3d": {"read_add_write/128KiB": 1},
    }


def one_of(names: list[str]) -> str:
    return f"({'|'.join(names)})"


def lookups(programs: Programs, report: Report) -> None:
    report.table("Lookups in 355 nuclides and 12 materials", "program", "lookups/s", "ratio (target)", "MB (limit)")
    theirs = programs.xsbench("-k", "1")
    report.row("XSBench, unionised and sorted", rate(theirs), "", f"{theirs.peak_bytes / 1e6:.0f}")
    for name, ours in programs.kernels(f"^workload/{one_of(programs.settings.simd)}").items():
        ratio = report.at_least(ours.rate / theirs.rate, LOOKUP_TARGET, "{:.1f}x")
        memory = report.at_most(ours.peak_bytes / 1e6, theirs.peak_bytes / 1e6, "{:.0f}")
        report.row(name.replace("workload/", "ours, "), rate(ours), ratio, memory)


def small_job(programs: Programs, report: Report) -> None:
    report.table("1,000 particles on 32^2 cells", "job", "ms (limit)")
    for name, step in programs.kernels(f"^small_job/{one_of(programs.settings.simd)}").items():
        job = f"a step of {step.last.details['events']:.0f} events through the library, {name.split('/')[1]}"
        report.row(job, report.at_most(1e3 * step.seconds, STEP_MS, "{:.2f}"))

    def command() -> Run:
        cells = ["--set", "mesh.x.cells=32", "--set", "mesh.y.cells=32"]
        done = programs.neutral("run", DATA / "csp.toml", "--particles", 1000, *cells)
        return Run(done.seconds, (), done.peak_bytes)

    seconds = programs.repeated(("small command",), command).seconds
    report.row(
        "csp's ten steps as a command, with its result file", report.at_most(1e3 * seconds, COMMAND_MS, "{:.0f}")
    )


def limits(programs: Programs, report: Report) -> None:
    vectors = [simd for simd in programs.settings.simd if simd != "scalar"]
    timings = programs.kernels(f"^limit/|^{one_of(list(bounds('')))}/{one_of(programs.settings.simd)}")
    report.table("The machine's limits, on one thread unless it says otherwise", "limit", "a second")
    for name, timing in timings.items():
        if name.startswith("limit/"):
            report.row(name.removeprefix("limit/"), rate(timing))

    report.table("Kernels, on one thread", "kernel", "SIMD", "a second", "each takes", "share of the limit")
    for simd in vectors:
        for kernel, operations in bounds(simd).items():
            timing = timings[f"{kernel}/{simd}"]
            least = sum(count * timings[f"limit/{limit}"].seconds for limit, count in operations.items())
            takes = ", ".join(f"{count} {limit.removesuffix(f'/{simd}')}" for limit, count in operations.items())
            report.row(kernel, simd, rate(timing), takes, f"{least / timing.seconds:.0%}")

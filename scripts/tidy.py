"""Runs clang-tidy on every C++ file of a build, once each.

Usage: tidy.py BUILD_FOLDER [FILE...]

Most of its time goes to the standard headers, again for each file. So files with the same flags are checked together,
as one unit, where their names do not clash.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SUFFIXES = {".cpp", ".cc"}
GROUP_SIZE = 24
Entry = dict[str, str]


def vector_width(entry: Entry) -> int:
    """Ranks the compilations of a file that is compiled once for each SIMD target."""
    flags = entry["command"].replace(str(ROOT), "").lower()
    return 2 if "avx512" in flags else 1 if "avx2" in flags else 0


def for_clang(entry: Entry) -> Entry:
    """Leaves out GCC's precompiled header and a flag, which Clang cannot read, and lets GCC's other flags pass."""
    command = re.sub(r'-include ("[^"]*|\S*)cmake_pch\.hxx"?|-fsched-pressure', "", entry["command"])
    tolerance = ["-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument", "-Qunused-arguments"]
    return {**entry, "command": f"{command} {shlex.join(tolerance)}"}


def sources(build: Path) -> dict[Path, Entry]:
    """The widest compilation of each C++ file that is not generated."""
    entries: list[Entry] = json.loads((build / "compile_commands.json").read_text())
    widest = {Path(entry["file"]).resolve(): entry for entry in sorted(entries, key=vector_width)}
    return {
        path: for_clang(entry)
        for path, entry in widest.items()
        if path.suffix in SUFFIXES and build not in path.parents
    }


def flags(entry: Entry) -> tuple[str, ...]:
    """The command, without the names of its source and its output."""
    words = shlex.split(entry["command"])
    output = words.index("-o")
    return tuple(word for word in words[:output] + words[output + 2 :] if word != entry["file"])


def is_test(path: Path) -> bool:
    return ROOT / "tests" in path.parents


def run_together(paths: list[Path], entry: Entry, *options: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        # By this name, the static analyser knows to follow the files that it includes.
        unit = paths[0] if len(paths) == 1 else Path(folder, "tests" if is_test(paths[0]) else "", "UnifiedSource.cpp")
        if len(paths) > 1:
            Path(folder, "tests").mkdir()
            for settings in (".clang-tidy", "tests/.clang-tidy"):
                shutil.copy(ROOT / settings, Path(folder, settings))
            unit.write_text("".join(f'#include "{path}"  // NOLINT\n' for path in paths))
        command = {"directory": entry["directory"], "file": str(unit), "arguments": [*flags(entry), str(unit)]}
        Path(folder, "compile_commands.json").write_text(json.dumps([command]))
        tidy = ["clang-tidy", "--quiet", "-p", folder, *options, str(unit)]
        return subprocess.run(tidy, capture_output=True, text=True, check=False)


def named_in_errors(paths: list[Path], output: str) -> list[Path]:
    return [path for path in paths if re.search(rf"^{re.escape(str(path))}:\d+:\d+: error", output, re.MULTILINE)]


def count_faults(paths: list[Path], entry: Entry) -> int:
    """Prints what is found, and returns the number of units that have faults."""
    if len(paths) > 1:
        parsed = run_together(paths, entry, "--checks=-*,misc-misplaced-const", "--extra-arg=-ferror-limit=0")
        if parsed.returncode != 0:
            apart = named_in_errors(paths[1:], parsed.stdout) or paths[len(paths) // 2 :]
            return count_faults([path for path in paths if path not in apart], entry) + count_faults(apart, entry)
    done = run_together(paths, entry)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return int(done.returncode != 0)


def main(build: str, *files: str) -> int:
    entries = sources(Path(build).resolve())
    alike: dict[tuple[object, ...], list[Path]] = {}
    for path in sorted([Path(file).resolve() for file in files] or entries):
        # The analyser's findings can be silenced only where their path starts, which another file would change.
        alone = path if "(clang-analyzer-" in path.read_text() else None
        alike.setdefault((alone, is_test(path), flags(entries[path])), []).append(path)
    groups = [paths[at : at + GROUP_SIZE] for paths in alike.values() for at in range(0, len(paths), GROUP_SIZE)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        largest_first = sorted(groups, key=len, reverse=True)
        faulty = sum(pool.map(lambda paths: count_faults(paths, entries[paths[0]]), largest_first))
    print(f"clang-tidy: {sum(map(len, groups))} files, and faults in {faulty} groups of them")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)

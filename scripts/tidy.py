"""Runs clang-tidy on every C++ file of a build, once each.

Usage: tidy.py BUILD_FOLDER [FILE...]
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SUFFIXES = {".cpp", ".cc"}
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


def is_clean(database: str, path: Path) -> bool:
    done = subprocess.run(["clang-tidy", "--quiet", "-p", database, path], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main(build: str, *files: str) -> int:
    entries = sources(Path(build).resolve())
    paths = [Path(file).resolve() for file in files] or list(entries)
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(os.cpu_count()) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(list(entries.values())))
        faulty = list(pool.map(lambda path: is_clean(database, path), paths)).count(False)
    print(f"clang-tidy: faults in {faulty} of {len(paths)} files")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)

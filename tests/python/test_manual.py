"""The example and the manual work as they stand."""

import re
import runpy
import shlex
from pathlib import Path

import neutral
from neutral.__main__ import main
from support import BUILD, ROOT, output_of

PAGE = (ROOT / "docs/python.md").read_text()


def test_the_example_prints_the_bits_of_the_one_in_cpp(capsys):
    runpy.run_path(str(ROOT / "hosts/examples/python/host.py"))
    assert capsys.readouterr().out == output_of(BUILD / "bin/example_cpp_host")


def test_the_tutorial_runs():
    """Its part on MPI is run by test_mpi.py, and its part on the GPU by test_gpu.py."""
    Path("data").symlink_to(ROOT / "data")
    names = {}
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        if "mpi4py" not in code and "cupy" not in code:
            exec(code, names)
    assert names["heat"].max() > 0
    commands = re.findall(r"^neutral-plot (.*)", PAGE, re.MULTILINE)
    assert [main(shlex.split(command, comments=True)) for command in commands] == [0] * 4


def test_the_reference_names_every_call_and_class():
    public = [
        name for name in (*neutral.__all__, *dir(neutral.Solver), *neutral.Solver.__annotations__) if name[0] != "_"
    ]
    assert [name for name in public if not re.search(rf"[`.]{name}\b", PAGE)] == []

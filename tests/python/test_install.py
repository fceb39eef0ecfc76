"""pip installs the package into a clean environment, where it runs the csp deck and the example."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

import neutral
from support import BUILD, ROOT, built, output_of

CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH" and not name.startswith("GIT_")}
SHARED_SETTINGS = ["NEUTRAL_WERROR", "NEUTRAL_CUDA", "NEUTRAL_MPI", "CMAKE_CXX_COMPILER", "CMAKE_CUDA_ARCHITECTURES"]
CSP = f"""
import importlib.metadata, json, neutral, sys
assert neutral.__file__.startswith(sys.prefix) and importlib.metadata.version("neutral") == neutral.__version__
print(json.dumps(neutral.run({str(ROOT / "data/csp.toml")!r}, "csp.h5", particles=320)["totals"]))
"""

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def commit_a_copy(copy):
    """The URL of the working tree as it is now, which need not be committed, or be under git at all."""
    output_of("git", "init", "--quiet", copy, env=CLEAN)
    git = ["git", f"--git-dir={copy}/.git", f"--work-tree={ROOT}", "-c", "user.name=test", "-c", "user.email=test"]
    outside = [f":!{BUILD}"] if BUILD.is_relative_to(ROOT) and not BUILD.name.startswith("build") else []
    output_of(*git, "add", "--", ROOT, *outside, env=CLEAN)
    output_of(*git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=copy", env=CLEAN)
    return f"git+{copy.as_uri()}@{output_of(*git, 'rev-parse', 'HEAD', env=CLEAN).strip()}"


def install(environment, *arguments, **variables):
    output_of(sys.executable, "-m", "venv", "--without-pip", environment, env=CLEAN)
    pip = [sys.executable, "-m", "pip", "--python", environment, "--cache-dir", environment.parent / "cache"]
    output_of(*pip, "install", "--no-compile", *arguments, env=CLEAN | variables)
    return environment


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    launcher = ";".join(map(str, [sys.executable, Path(__file__).with_name("reuse_object.py"), BUILD, ROOT]))
    return install(
        folder / "git",
        commit_a_copy(folder / "copy"),
        "-Cbuild-dir=build",
        *(f"-Ccmake.define.{name}={built(name)}" for name in SHARED_SETTINGS if built(name)),
        CMAKE_CXX_COMPILER_LAUNCHER=launcher,
        CMAKE_CUDA_COMPILER_LAUNCHER=launcher,
    )


@pytest.fixture(scope="module")
def from_wheel(from_git):
    """pip keeps the wheel that it builds from a commit. By now that build's folder is gone."""
    (wheel,) = from_git.parent.glob("cache/wheels/**/neutral-*.whl")
    return install(from_git.parent / "wheel", wheel)


@pytest.fixture(scope="module")
def expected():
    return neutral.run(ROOT / "data/csp.toml", particles=320)["totals"]


@pytest.mark.parametrize("way", ["from_git", "from_wheel"])
def test_an_installed_package_runs_the_csp_deck(way, request, expected):
    environment = request.getfixturevalue(way)
    assert json.loads(output_of(environment / "bin/python", "-c", CSP, env=CLEAN)) == expected
    assert expected["energy_deposition"]["mean"] > 0
    printed = output_of(environment / "bin/python", ROOT / "hosts/examples/python/host.py", env=CLEAN)
    assert printed == output_of(BUILD / "bin/example_cpp_host")
    (package,) = environment.glob("lib/*/site-packages/neutral")
    assert {"py.typed", "_core.pyi"} < {file.name for file in package.iterdir()}
    if way == "from_wheel":
        assert output_of(environment / "bin/neutral-plot", "csp.h5", env=CLEAN) == "Wrote csp.png\n"
    Path("csp.h5").unlink()  # pytest would keep its 128 MB

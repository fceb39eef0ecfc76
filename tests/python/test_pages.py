"""The tutorial works as it stands, and the manual's pages agree with each other and with the Fortran modules."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from support import BUILD, ROOT, built, output_of

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def estimates(text):
    """Each "label mean +- error" in the text."""
    found = re.findall(r"^ *(\S.*?) +(\S+) +\+- (\S+)", text, re.MULTILINE)
    return {label: (float(mean), float(error)) for label, mean, error in found}


@pytest.mark.skipif(built("NEUTRAL_FORTRAN") != "ON", reason="needs a build with Fortran")
def test_the_tutorial_runs_and_prints_what_it_shows(tmp_path):
    # This stands in for its first section, which would compile everything twice more.
    prefix = tmp_path / "neutral"
    output_of("cmake", "--install", BUILD, "--prefix", prefix)
    environment = os.environ | {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": str(next(prefix.rglob("pkgconfig"))),
    }
    start = f"""neutral-plot() {{ {shlex.quote(sys.executable)} -m neutral plot "$@"; }}
        gfortran() {{ command {shlex.quote(built("CMAKE_Fortran_COMPILER"))} "$@"; }}
    """

    page = (ROOT / "docs/tutorial.md").read_text().partition("\n## A deck")[2]
    shown = 0
    for before, kind, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", page, re.DOTALL):
        if kind == "sh":
            printed = estimates(output_of("bash", "-ec", start + block, env=environment))
        elif kind == "text":
            for label, (mean, error) in estimates(block).items():
                # The same histories give the same digits. Others would lie within four standard errors.
                assert printed[label][0] == pytest.approx(mean, abs=4 * 2**0.5 * error), label
                shown += 1
        else:
            Path(re.search(r"Save \w+ as\s`(.*?)`", before)[1]).write_text(block)
    assert shown == 7
    assert Path("tank.png").stat().st_size > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], file


def test_the_fortran_reference_gives_each_call_its_arguments():
    source = "".join(path.read_text() for path in (ROOT / "libneutral/fortran").glob("*.f90"))
    page = (ROOT / "docs/fortran.md").read_text()
    calls = {
        name: re.findall(r"\w+", arguments.removeprefix("self"))
        for name, arguments in re.findall(r"subroutine (\w+)\(([^)]*)stat,[\s&]*errmsg\)", source)
    }
    bound = re.findall(r"\w+", " ".join(re.findall(r"procedure :: (.*)", source)))
    public = [name for name in calls if name in bound or name.startswith("neutral_")]
    assert "add_source" in public
    for name in public:
        listed = [re.findall(r"\w+", arguments) for arguments in re.findall(rf"`{name}\((.*?)\)`", page)]
        assert calls[name] in listed, name

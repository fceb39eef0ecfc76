"""A compiler launcher, with which test_install.py has pip build a copy of the tree in seconds and not minutes.

Usage: reuse_object.py FIRST_BUILD FIRST_SOURCE COMPILER ARGUMENT...

Where the first build made the same object with the same command, the object is copied. Anything else is compiled.
"""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path


def portable(words, build, source):
    """A command without its folders, and without the options that only list its headers."""
    dropped = {at + offset for at, word in enumerate(words) if word in ("-MT", "-MF") for offset in (0, 1)}
    kept = [word for at, word in enumerate(words) if at not in dropped and word != "-MD"]
    return [word.replace(str(build), "BUILD").replace(str(source), "SOURCE") for word in kept]


def main(first_build, first_source, *command):
    build = Path.cwd()  # where Ninja runs commands; test_install.py puts it at the top of the copy
    output = command[command.index("-o") + 1]
    wanted = portable(command, build, build.parent)
    for entry in json.loads(Path(first_build, "compile_commands.json").read_text()):
        made = Path(first_build, output)
        same = (
            output in entry["command"] and portable(shlex.split(entry["command"]), first_build, first_source) == wanted
        )
        if same and made.exists():
            shutil.copyfile(made, output)
            return
    os.execvp(command[0], command)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The words of a command: its placeholders, and the program that it names."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

from molgauge.declare.errors import UsageError, offered, unknown
from molgauge.declare.project import Project

FILES = ("input", "output")
EXAMPLE = '["./program", "{input}", "{output}"]'
# Other braces, as in a script given as one word, are left alone. {{name}} stands for {name} itself.
PLACEHOLDER = re.compile(r"\{(\{[\w-]+\})\}|\{([\w-]+)\}")


def require_sound(command: Sequence[str], options: Mapping[str, Any]) -> None:
    """Refuse a command that would not be given its files or its options."""
    used = [name for word in command for _, name in PLACEHOLDER.findall(word) if name]
    for name in used:
        if name not in (*FILES, *options):
            raise unknown("placeholder in the command", name, [*FILES, *options])
    if not command[0] or PLACEHOLDER.search(command[0]):
        raise UsageError(f"a command starts with its program, and each word has quotes of its own, as in {EXAMPLE}")
    if shell := [word for word in command if word in ("<", ">", "|", "&&")]:
        raise UsageError(f"no shell runs the command, so {shell[0]} would be a plain word. Write it as {EXAMPLE}")
    for name in FILES:
        if name not in used:
            raise UsageError(f"the command needs {{{name}}}, as in {EXAMPLE}")
    for name, value in options.items():
        if name in FILES:
            raise UsageError(f"{{{name}}} is the command's {name} file: give the option another name")
        if name not in used:
            raise UsageError(f'the program would not get the option {name}: add "{{{name}}}" to the command')
        if not isinstance(value, str | Real):
            raise UsageError(f"a command's option is a number, text, true or false, but {name} is {value!r}")


def filled(command: Sequence[str], values: Mapping[str, Any]) -> list[str]:
    """Put each value in its placeholder.

    >>> filled(["a", "--points={n}", "{fast}", "{{n}}"], {"n": 960, "fast": True})
    ['a', '--points=960', 'true', '{n}']
    """
    words = {name: str(value).lower() if isinstance(value, bool) else str(value) for name, value in values.items()}
    return [PLACEHOLDER.sub(lambda found: found[1] or words[found[2]], word) for word in command]


def program_of(command: Sequence[str], root: str) -> str:
    """Return the file that a command runs: a path from the folder `root`, or a bare name on PATH."""
    name = command[0]
    file = Path(root, Path(name).expanduser())
    if found := shutil.which(file if "/" in name else name):
        return str(Path(found).absolute())
    if "/" not in name and file.is_file():
        raise UsageError(f"there is no program {name} on PATH. For the one in {root}, write ./{name}")
    if "/" not in name:
        raise UsageError(f"there is no program {name} on PATH.{_how_to_build(root)}")
    if file.is_file():
        raise UsageError(f"{file} is not executable. Name the compiled program, or a script's interpreter before it")
    beside = sorted(each.name for each in file.parent.glob("*") if each.is_file() and os.access(each, os.X_OK))
    raise UsageError(f"there is no program {file}.{_how_to_build(root)}{offered(file.name, beside)}")


def _how_to_build(root: str) -> str:
    project = Project.around(Path(root))
    return f" Build it first: run `{project.build}` in {project.root}." if project.build else ""

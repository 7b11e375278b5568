"""Builds a copy of a project in an environment of its own, which borrows the packages of this one."""

import os
import shlex
import site
import subprocess
import sys
import sysconfig
import tomllib
import venv
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from molgauge.declare.errors import UsageError
from molgauge.engine.revisions import git

COMPILED_LANGUAGES = {".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".cu", ".pyx", ".rs", ".f", ".f90", ".zig"}
VERSION_WRITERS = ("scm", "vcs")  # build plugins that generate a module
LINES_OF_LOG = 15


class BuildError(UsageError):
    pass


def site_packages(environment: Path) -> Path:
    return Path(sysconfig.get_path("purelib", "venv", {"base": str(environment), "platbase": str(environment)}))


def default_command(project: Path, packages: Iterable[Path]) -> str:
    """Install those of these Python packages that cannot run from their source alone."""
    commands = []
    for folder in packages:
        if requirements := _requirements(folder):
            compiled = any(map(is_compiled_source, folder.rglob("*")))
            if compiled or any(writer in requirement for requirement in requirements for writer in VERSION_WRITERS):
                place = shlex.quote(os.path.join(".", os.path.relpath(folder, project)))  # noqa: PTH118
                isolation = " --no-build-isolation" * all(map(_is_installed, requirements))
                commands.append(f"pip install --no-deps {place.removesuffix('/.')}{isolation}")
    return " && ".join(commands)


def is_compiled_source(file: Path) -> bool:
    return file.suffix.lower() in COMPILED_LANGUAGES


def is_package(folder: Path) -> bool:
    return bool(_requirements(folder))


def pyproject(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):  # reading the declarations says what is wrong with it
        return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8-sig"))
    return {}


def build(command: str, project: Path, environment: Path) -> None:
    """Run a shell command in which `python` and `pip` install into `environment`, and never into the user's."""
    _borrow(environment)
    variables = git.environment()
    # Tools such as cython and ninja are beside this Python, which need not have been activated.
    programs = [str(environment / "bin"), sysconfig.get_path("scripts"), *os.get_exec_path()]
    variables |= {"VIRTUAL_ENV": str(environment), "PATH": os.pathsep.join(programs)}
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(command, shell=True, cwd=project, env=variables, **streams)  # type: ignore[call-overload]
    if done.returncode:
        log = "\n".join(done.stdout.decode(errors="replace").splitlines()[-LINES_OF_LOG:])
        advice = 'the key build sets another command, and build = "true" builds nothing'
        raise BuildError(f"the build, {command}, ended with status {done.returncode} ({advice})\n{log}".strip())


def _requirements(folder: Path) -> list[str]:
    """Return what building a folder needs, or nothing if it is not a Python package."""
    return pyproject(folder).get("build-system", {}).get("requires", ["setuptools"] * (folder / "setup.py").is_file())


def _borrow(environment: Path) -> None:
    venv.create(environment, symlinks=True)
    folders = [*site.getsitepackages(), *[site.getusersitepackages()] * bool(site.ENABLE_USER_SITE)]
    lines = [f"import site; site.addsitedir({folder!r})\n" for folder in folders]
    (site_packages(environment) / "zz-borrowed.pth").write_text("".join(lines), encoding="utf-8")
    for name in "pip", "pip3", f"pip3.{sys.version_info.minor}":
        script = environment / "bin" / name
        script.write_text(f'#!/bin/sh\nexec {shlex.quote(str(environment / "bin" / "python"))} -m pip "$@"\n')
        script.chmod(0o755)


def _is_installed(text: str) -> bool:
    from packaging.requirements import Requirement

    requirement = Requirement(text)
    if requirement.marker and not requirement.marker.evaluate():
        return True
    try:
        version = metadata.version(requirement.name)
    except metadata.PackageNotFoundError:
        return False
    # Before 70.1, setuptools needed another package to build a wheel.
    specifier = requirement.specifier & ">=70.1" if requirement.name == "setuptools" else requirement.specifier
    return specifier.contains(version, prereleases=True)

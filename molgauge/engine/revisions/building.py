"""Builds a copy of a project in an environment of its own, which borrows the packages of this one."""

import os
import shlex
import site
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib import metadata
from pathlib import Path

from molgauge.declare.errors import UsageError
from molgauge.engine.revisions import git

COMPILED_LANGUAGES = {".c", ".cc", ".cpp", ".cxx", ".cu", ".pyx", ".rs", ".f", ".f90", ".zig"}
VERSION_WRITERS = ("scm", "vcs")  # build plugins that generate a module
LINES_OF_LOG = 15


class BuildError(UsageError):
    pass


def site_packages(environment: Path) -> Path:
    return Path(sysconfig.get_path("purelib", "venv", {"base": str(environment), "platbase": str(environment)}))


def default_command(project: Path, name: str) -> str:
    """Install a Python package that cannot run from its source alone. Anything else needs no build."""
    pyproject = project / "pyproject.toml"
    document = tomllib.loads(pyproject.read_text(encoding="utf-8-sig")) if pyproject.is_file() else {}
    if name == "molgauge" or not ("build-system" in document or (project / "setup.py").is_file()):
        return ""
    requirements = document.get("build-system", {}).get("requires", ["setuptools"])
    compiled = any(file.suffix.lower() in COMPILED_LANGUAGES for file in project.rglob("*"))
    if not (compiled or any(writer in requirement for requirement in requirements for writer in VERSION_WRITERS)):
        return ""
    return "pip install --no-deps ." + " --no-build-isolation" * all(map(_is_installed, requirements))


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

"""Plans the GitHub Actions workflow of a project."""

import hashlib
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from molgauge.declare import defaults
from molgauge.declare.errors import UsageError
from molgauge.engine.records import PACKAGE
from molgauge.engine.revisions.git import Repository, git
from molgauge.scaffold.filling import filled
from molgauge.scaffold.origin import UnreachableError, installed, origin_of
from molgauge.scaffold.plan import Plan
from molgauge.scaffold.wheel import packed

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


def workflow_text(folder: Path, requirement: str, python: str = PYTHON) -> str:
    """Write the workflow of the project in a folder of its repository. With no `requirement`, that is molgauge."""
    inner = folder.as_posix() if folder.parts else ""
    return filled(
        "workflow.yml",
        title=f"molgauge {inner}".strip(),
        folder=inner,
        requirement=requirement,
        python=python,
        failures=(folder / defaults.FAILURES).as_posix(),
    )


def add_workflow(plan: Plan, root: Path, as_wheel: bool) -> None:
    root = top = root.resolve()
    with suppress(UsageError):  # it is not a repository yet
        top = Repository.around(root).root
    folder = root.relative_to(top)
    file = top / ".github" / "workflows" / _file_name(folder)
    if os.path.lexists(file):
        plan.kept.append(file)
        return
    try:
        requirement = _carried(plan, top, root) if as_wheel else _addressed(plan)
    except UnreachableError as why:
        plan.notes.append(f"No address gives CI this copy of molgauge: it {why}.")
        requirement = _carried(plan, top, root)
    plan.create(file, workflow_text(folder, requirement))


def _file_name(folder: Path) -> str:
    """Name a workflow for its folder, so that no two projects in a repository get the same one."""
    words = re.findall(r"[a-z0-9_]+", folder.as_posix().lower())
    if tuple(words) != folder.parts:
        words.append(hashlib.sha256(os.fsencode(folder)).hexdigest()[:6])
    return "-".join(["molgauge", *words]) + ".yml"


def _addressed(plan: Plan) -> str:
    origin = origin_of(PACKAGE)
    plan.notes.append(f"The workflow installs molgauge from {origin.address}")
    advice = "give the runner credentials of its own, or delete the workflow and run: molgauge init workflow --wheel"
    plan.notes.append(f"That address seems private, so {advice}" if origin.private else f"If that is private, {advice}")
    return f"molgauge @ {origin.address}"


def _carried(plan: Plan, top: Path, root: Path) -> str:
    """Put this copy in the repository, and return its path from the project."""
    if (distribution := installed(PACKAGE)) is None:
        raise UsageError(f"molgauge is not installed, so it cannot be packed for CI: pip install {PACKAGE.parent}")
    name, content = packed(PACKAGE, distribution)
    # The folder is named for the content, so that a wheel that is already there is this one.
    file = top / ".github" / "molgauge" / hashlib.sha256(content).hexdigest()[:12] / name
    plan.create(file, content)
    how = "Commit it too"
    with suppress(UsageError):
        git(top, "check-ignore", "--quiet", file)
        how = "Git ignores it, so commit it with git add --force"
    plan.notes.append(f"The workflow installs the wheel, which holds this very copy. {how}.")
    return os.path.join(os.curdir, os.path.relpath(file, root))  # noqa: PTH118 - a Path would drop the dot

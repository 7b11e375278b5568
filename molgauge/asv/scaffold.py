"""The files that give a project its asv suites."""

import json
import os
from contextlib import suppress
from pathlib import Path

from molgauge.asv.session import ENVIRONMENT_TYPE, PLUGIN
from molgauge.declare.errors import UsageError
from molgauge.declare.project import Project
from molgauge.engine.revisions.git import Repository

SUITES = "from molgauge.asv import suites\n\nglobals().update(suites())\n"
USUAL, SECOND = "asv.conf.json", "molgauge.conf.json"


def configuration_name(root: Path) -> str:
    """A project's own configuration keeps its environments and its results, so the suites get a second one."""
    theirs = (file for file in root.glob(f"{USUAL}*") if file.suffix in (".json", ".jsonc"))
    return USUAL if all(PLUGIN.encode() in file.read_bytes() for file in theirs) else SECOND


def files(project: Project) -> dict[str, str]:
    """Return the text of each file, by its path from the project's folder."""
    repository = "."
    with suppress(UsageError):  # it has no repository yet
        repository = os.path.relpath(Repository.around(project.root).root, project.root.resolve())
    name = configuration_name(project.root)
    folder = "benchmarks" if name == USUAL and _is_free(project.root / "benchmarks") else "molgauge-benchmarks"
    kept_in = ".asv" if name == USUAL else ".asv/molgauge"
    configuration = {
        "version": 1,
        "project": project.name or project.root.resolve().name,
        "repo": repository,
        "branches": ["HEAD"],
        "plugins": [PLUGIN],
        "environment_type": ENVIRONMENT_TYPE,
        "benchmark_dir": folder,
        **{f"{part}_dir": f"{kept_in}/{part}" for part in ("env", "results", "html")},
    }
    lines = ",\n".join(f"    {json.dumps(key)}: {json.dumps(value)}" for key, value in configuration.items())
    return {name: f"{{\n{lines}\n}}\n", f"{folder}/__init__.py": "", f"{folder}/declared.py": SUITES}


def _is_free(folder: Path) -> bool:
    """asv imports every module in its folder, and so would run a project's own scripts."""
    declared = folder / "declared.py"
    return b"molgauge.asv" in declared.read_bytes() if declared.is_file() else not any(folder.rglob("*.py"))

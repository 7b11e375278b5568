"""The files that give a project its asv suites."""

import json
import os
from contextlib import suppress

from molgauge.asv.session import ENVIRONMENT_TYPE, PLUGIN
from molgauge.declare.errors import UsageError
from molgauge.declare.project import Project
from molgauge.engine.revisions.git import Repository

SUITES = "from molgauge.asv import suites\n\nglobals().update(suites())\n"


def files(project: Project) -> dict[str, str]:
    """Return the text of each file, by its path from the project's folder."""
    repository = "."
    with suppress(UsageError):  # it has no repository yet
        repository = os.path.relpath(Repository.around(project.root).root, project.root.resolve())
    configuration = {
        "version": 1,
        "project": project.name or project.root.resolve().name,
        "repo": repository,
        "branches": ["HEAD"],
        "plugins": [PLUGIN],
        "environment_type": ENVIRONMENT_TYPE,
        "benchmark_dir": "benchmarks",
        **{f"{name}_dir": f".asv/{name}" for name in ("env", "results", "html")},
    }
    lines = ",\n".join(f"    {json.dumps(key)}: {json.dumps(value)}" for key, value in configuration.items())
    return {"asv.conf.json": f"{{\n{lines}\n}}\n", "benchmarks/__init__.py": "", "benchmarks/declared.py": SUITES}

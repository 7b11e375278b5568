"""The asv environment `molgauge`: this Python and its packages, held to each commit's code. It installs nothing.

It leans on asv's internals, which is why the extra pins asv.
"""

import atexit
import copy
import os
import pickle
import platform
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

from asv import environment, util
from asv.console import log

import molgauge
from molgauge.asv.session import BUILD, ENVIRONMENT_TYPE, TIMEOUT, Session
from molgauge.declare.errors import UsageError

KEPT_COMMITS = 2  # `asv continuous` goes back and forth between two


def setup() -> None:
    """asv calls this when it loads the plugin, in the folder of its configuration."""
    scratch = tempfile.mkdtemp(prefix="molgauge-asv-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    os.environ.update(Session(scratch, str(Path.cwd())).variables)
    # asv drops PYTHONPATH, and its processes must find the copy of molgauge that is running here.
    folders = [os.environ.get(name) for name in ("ASV_PYTHONPATH", "PYTHONPATH")]
    os.environ["ASV_PYTHONPATH"] = os.pathsep.join([*filter(None, folders), str(Path(molgauge.__file__).parents[1])])


class Borrowing(environment.Environment):
    tool_name = ENVIRONMENT_TYPE
    matches_python_fallback = False

    def __init__(self, conf: Any, python: str, requirements: dict[str, str], tagged_env_vars: dict[Any, str]) -> None:
        if requirements or not f"{platform.python_version()}.".startswith(f"{python}."):
            raise util.UserError(
                f"The environment {self.tool_name} uses the Python and the packages that run asv. "
                'Take "pythons", and the requirements in "matrix", out of the configuration.'
            )
        folders = {name: str(Path(getattr(conf, name)).absolute()) for name in ("results_dir", "env_dir")}
        self._session = replace(Session.current(), **folders)
        # Builds last for one command, since the packages that they borrow may change before the next.
        conf = copy.copy(conf)
        conf.env_dir = self._session.scratch
        self._requirements = requirements  # asv reads this before it sets it
        super().__init__(conf, python, requirements, tagged_env_vars)

    def check_presence(self) -> bool:
        return Path(self._path).is_dir()

    def _setup(self) -> None:
        Path(self._path, "commits").mkdir(parents=True)

    def install_project(self, conf: Any, repo: Any, commit_hash: str) -> None:
        from molgauge.asv.commits import Commit

        self._set_installed_commit_hash(None)
        file = self._commit_file(commit_hash)
        if not file.exists():
            for old in sorted(file.parents[1].iterdir(), key=os.path.getmtime, reverse=True)[KEPT_COMMITS - 1 :]:
                shutil.rmtree(old)
            shutil.rmtree(file.parent, ignore_errors=True)
            try:
                with patch.dict(os.environ, self.build_env_vars):
                    commit = Commit.built(Path(repo._path), commit_hash, Path(self._session.start), file.parent)
            except UsageError as error:
                log.error(f"{commit_hash[:8]}: {error}")
                replace(self._session, commit_hash=commit_hash).keep_reason(BUILD, str(error))
                raise util.ProcessError(["molgauge"], 1, "", str(error)) from None  # asv goes on to the next commit
            file.write_bytes(pickle.dumps(commit))
        self._set_installed_commit_hash(commit_hash)

    def run(self, args: list[str], **options: Any) -> Any:
        commit_hash = self.installed_commit_hash
        self._set_commit_hash(commit_hash)
        session = replace(self._session, commit_hash=commit_hash, commit_file=str(self._commit_file(commit_hash)))
        variables = {**options.pop("env", os.environ), **self._global_env_vars, **session.variables}
        return util.check_output([sys.executable, *args], env=variables, **{"timeout": TIMEOUT, **options})

    def _commit_file(self, commit_hash: str) -> Path:
        return Path(self._path, "commits", commit_hash, "commit.pickle")

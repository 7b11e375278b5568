import os
import subprocess
import sys
import textwrap

import pytest

from molgauge.asv.history import histories
from molgauge.asv.scaffold import files
from molgauge.declare.project import Project
from molgauge.engine.revisions.git import git


class Repository:
    """A throwaway repository, with a home of its own for asv's file of machines."""

    def __init__(self, top):
        self.folder = top / "repository"
        self.folder.mkdir()
        cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
        self.environment = {**os.environ, "HOME": str(top), "XDG_CACHE_HOME": cache}

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(textwrap.dedent(text), encoding="utf-8")

    def add_suites(self, inner="."):
        git(self.folder, "init", "-q")
        self.write(".gitignore", ".asv/\n__pycache__/\n")
        for name, text in files(Project.around(self.folder / inner)).items():
            self.write(f"{inner}/{name}", text)

    def commit(self, subject):
        git(self.folder, "add", "-A")
        git(
            self.folder,
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@localhost",
            "commit",
            "-qm",
            subject,
            "--allow-empty",
        )
        return git(self.folder, "rev-parse", "HEAD")

    def asv(self, *arguments, status=0, inner="."):
        settings = {
            "cwd": self.folder / inner,
            "env": self.environment,
            "encoding": "utf-8",
            "stdin": subprocess.DEVNULL,
        }
        settings |= {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        if not (self.folder.parent / ".asv-machine.json").exists():
            subprocess.run([sys.executable, "-m", "asv", "machine", "--yes"], check=True, **settings)
        done = subprocess.run([sys.executable, "-m", "asv", *arguments], **settings)
        assert done.returncode == status, done.stdout
        return done.stdout

    def points(self, inner="."):
        """Return each benchmark's point at each commit, as the report has them."""
        (record,) = histories(self.folder / inner / ".asv" / "results")
        entries = *record.implementations, *record.studies
        return {series["benchmark"]: series["points"] for entry in entries for series in entry["series"]}


@pytest.fixture
def repository(tmp_path):
    pytest.importorskip("asv")
    return Repository(tmp_path)

import io
import time
from pathlib import Path

import pytest

from molgauge.cli.rows import write_rows
from molgauge.engine.sweep.sweeping import Where
from molgauge.run_api import Request
from tests.toy_files import filed


class Folder:
    """A project with the method `filed`, and a folder d of its files. File n has the points (n, 0, 0) and (0, 0, 1)."""

    def __init__(self, project):
        self.project, self.log = project, project.folder / "log"
        project.write("molgauge.toml", '[methods]\nfiled = "tests.toy_files:filed"\n')
        project.environment["TOY_LOG"] = str(self.log)

    def fill(self, count, **words):
        """Each keyword is a word to add to the file with that number."""
        for number in range(count):
            extra = "".join(f"{word}\n" for word, place in words.items() if place == number)
            self.project.write(self.name(number), f"{number} 0 0\n0 0 1\n{extra}")

    @staticmethod
    def name(number):
        return f"d/{number:03}.pts"

    def totals(self, numbers):
        return "file,length\n" + "".join(f"{self.name(number)},{number + 1.0}\n" for number in numbers)

    def rows(self, *paths, format="csv", out=None, using=None, jobs=None, scheduler=None, timeout=None, **options):
        request, stream = Request(filed, paths, options, using, Where(jobs, scheduler), timeout), io.BytesIO()
        status = write_rows(request, format, Path(out) if out else stream, all_notes=False)
        return status, stream.getvalue().decode()

    def started(self):
        """Return the files that were started on, each with its worker's process."""
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        return [(name, int(pid)) for name, pid in map(str.split, lines)]

    def wait_for(self, number):
        deadline = time.monotonic() + 120
        while self.name(number) not in dict(self.started()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return dict(self.started())[self.name(number)]


@pytest.fixture
def folder(project, monkeypatch):
    made = Folder(project)
    monkeypatch.setenv("TOY_LOG", str(made.log))
    return made

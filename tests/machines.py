"""Stand-ins for someone else's machine and repositories."""

import os
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

from molgauge.engine.revisions.building import site_packages

ROOT = Path(__file__).parents[1]


def git(folder, *arguments):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout.strip()


def commit_all(folder):
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", "all")
    return git(folder, "rev-parse", "HEAD")


def copy_of_this_repository(folder):
    for name in git(ROOT, "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name, follow_symlinks=False)
    commit_all(folder)
    return folder


class Machine:
    """A virtual environment without molgauge. It borrows every other package, so that pip has none to download."""

    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        (borrowed := folder / "borrowed").mkdir()
        for entry in Path(sysconfig.get_path("purelib")).iterdir():
            if "molgauge" not in entry.name:
                (borrowed / entry.name).symlink_to(entry)
        (site_packages(folder) / "borrowed.pth").write_text(f"{borrowed}\n")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PYTEST"))}
        self.environment = inherited | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    def run(self, script, folder, **variables):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        return subprocess.run(["bash", "-e", "-c", script], cwd=folder, env=self.environment | variables, **streams)

    def must(self, script, folder):
        done = self.run(script, folder)
        assert done.returncode == 0, done.stdout
        return done.stdout

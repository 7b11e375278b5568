"""The package works away from its checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ABSENT_FROM_A_PLAIN_INSTALL = "biotite freesasa gemmi hypothesis mdtraj pytest rust_sasa_python voronotalt zsasa"

pytestmark = pytest.mark.slow


def run(*command, **settings):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", **settings).stdout


def test_wheel_from_a_git_url_holds_everything_and_benchmarks_the_kernel(tmp_path):
    repository, site = tmp_path / "repository", tmp_path / "site"
    tracked = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines()
    for name in tracked:
        (repository / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, repository / name, follow_symlinks=False)
    for command in "init -q", "add -A", "-c user.name=test -c user.email=test@localhost commit -q -m copy":
        run("git", *command.split(), cwd=repository)
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, f"git+{repository.as_uri()}")

    (wheel,) = tmp_path.glob("molgauge-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name.removeprefix("molgauge/") for name in archive.namelist() if ".dist-info/" not in name}
        archive.extractall(site)
    sources = [name for name in tracked if name.startswith(("molgauge/", "reference/", "implementations/"))]
    assert packed == {name.removeprefix("molgauge/") for name in sources if not (ROOT / name).is_symlink()}

    code = f"""
import sys
sys.modules |= dict.fromkeys({ABSENT_FROM_A_PLAIN_INSTALL.split()})
import molgauge.cli, molgauge.reference
assert molgauge.reference.__file__.startswith({str(site)!r})
molgauge.cli.main()
"""
    output = run(sys.executable, "-c", code, "bench", "sasa", cwd=site, env={**os.environ, "PYTHONPATH": ""})
    assert [line.split()[:3] for line in output.splitlines()].count(["1", "cpu", "exact"]) == 3
    assert "zsasa did not run: not installed: pip install zsasa" in output

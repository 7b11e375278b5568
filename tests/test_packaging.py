"""The package works away from its checkout."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.machines import Machine, copy_of_this_repository, git

ROOT = Path(__file__).parents[1]
# A plain install lacks the extras, and a bare checkout gemmi and isal too.
ABSENT = "biotite freesasa gemmi hypothesis isal mdtraj rdkit rust_sasa_python sklearn torch voronotalt zsasa"

pytestmark = pytest.mark.slow


def run(*command, **settings):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", **settings).stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    repository = copy_of_this_repository(folder / "repository")
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, f"git+{repository.as_uri()}")
    (built,) = folder.glob("molgauge-*.whl")
    return built


def test_wheel_from_a_git_url_holds_everything_and_benchmarks_the_kernel(wheel, tmp_path):
    site, tracked = tmp_path / "site", git(wheel.parent / "repository", "ls-files").splitlines()
    with zipfile.ZipFile(wheel) as archive:
        packed = {name.removeprefix("molgauge/") for name in archive.namelist() if ".dist-info/" not in name}
        archive.extractall(site)
    sources = [name for name in tracked if name.startswith(("molgauge/", "reference/", "implementations/"))]
    assert packed == {name.removeprefix("molgauge/") for name in sources if not (ROOT / name).is_symlink()}

    code = f"""
import importlib.machinery, sys
finder, find = importlib.machinery.PathFinder, importlib.machinery.PathFinder.find_spec
finder.find_spec = lambda name, *rest: None if name in {ABSENT.split()} else find(name, *rest)
import molgauge.cli, molgauge.reference
assert molgauge.reference.__file__.startswith({str(site)!r})
molgauge.cli.main()
"""
    output = run(sys.executable, "-c", code, "bench", "sasa", cwd=site, env={**os.environ, "PYTHONPATH": ""})
    assert sorted(re.findall(r"(?m)^ +[12]  (\S+)", output)) == ["cpu"] * 3 + ["cpu-points"] * 3
    assert "zsasa did not run: not installed: pip install zsasa" in output
    assert "neural did not run: not installed: pip install torch" in output


def test_from_an_empty_folder_init_passes_and_a_broken_starter_fails_with_a_case_that_replays(wheel, tmp_path):
    machine, folder = Machine(tmp_path / "machine"), tmp_path / "empty"
    folder.mkdir()
    machine.must(f"python -m pip install {wheel}", folder)
    machine.must("molgauge init sasa", folder)
    assert re.search(r"\b2\d passed", machine.must("python -P -m pytest", folder))

    # Only this machine has that wheel, so the project carries its own, with the same files.
    (carried,) = folder.glob(".github/molgauge/*/*.whl")
    with zipfile.ZipFile(wheel) as built, zipfile.ZipFile(carried) as packed:
        names = {name for name in built.namelist() if not name.endswith(("/RECORD", "/WHEEL", "/top_level.txt"))}
        assert [name for name in names if built.read(name) != packed.read(name)] == []

    starter = folder / "my_sasa.py"
    right = starter.read_text(encoding="utf-8")
    starter.write_text(right.replace("radius + largest)", "radius)"), encoding="utf-8")
    broken = machine.run("python -P -m pytest -x", folder)
    assert (broken.returncode, "FAILED reference" in broken.stdout, "2 atoms" in broken.stdout) == (1, True, True)
    replay = re.search(r"Repeat it: (.+)", broken.stdout)[1]
    assert machine.run(replay, folder).returncode == 1
    starter.write_text(right, encoding="utf-8")
    assert "now passes" in machine.must(replay, folder)

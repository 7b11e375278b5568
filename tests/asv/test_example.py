"""The RMSD example and a command, under the tools that track a project."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
WIDE = ("--threshold", "200", "--budget", "3")  # these are about verdicts, so no noise may decide them
COMMAND = """
    build = "cc -O1 -o subjects subjects.c -lm"
    methods.toy = "toy.py:toy"
    implementations.c = { method = "toy", command = ["./subjects", "{input}", "{output}", "sound"] }
"""


@pytest.fixture
def rmsd(repository):
    shutil.copytree(ROOT / "examples" / "rmsd", repository.folder, dirs_exist_ok=True)
    repository.add_suites()
    repository.commit("right")
    return repository


def run(repository, *arguments, inner="."):
    command = [sys.executable, "-m", *arguments]
    done = subprocess.run(command, cwd=repository.folder / inner, capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout + done.stderr


def edit(repository, name, old, new):
    repository.write(name, (repository.folder / name).read_text(encoding="utf-8").replace(old, new))


def forget_reflections(rmsd):
    edit(rmsd, "molgauge.toml", "kernels.py:quaternion", "kernels.py:without_reflection_correction")


def test_rmsd_under_pytest(rmsd):
    status, output = run(rmsd, "pytest", "-v", "-k", "quaternion")
    assert (status, "rigid-motion PASSED" in output) == (0, True), output
    forget_reflections(rmsd)
    status, output = run(rmsd, "pytest", "-k", "quaternion")
    assert (status, "molgauge replay" in output) == (1, True), output


def test_rmsd_under_compare_from_a_subfolder(rmsd):
    status, output = run(rmsd, "molgauge", "compare", "HEAD", "--only", "quaternion", *WIDE, inner="benchmarks")
    assert status == 0, output
    forget_reflections(rmsd)
    status, output = run(rmsd, "molgauge", "compare", "HEAD", "--only", "quaternion", *WIDE, inner="benchmarks")
    assert (status, "reference" in output) == (1, True), output


def test_rmsd_under_asv(rmsd):
    rmsd.asv("run", "HEAD^!", "--quick", "-e", "-b", "quaternion.*_100$")
    measured = {name for name, (point,) in rmsd.points().items() if point["status"] == "measured"}
    assert measured == {
        f"rmsd.quaternion.{kind}_pair_100" for kind in ("time", "track_ratio", "track_memory", "track_error")
    }


def test_command_is_built_and_run_in_each_revision(repository):
    for file in "toy.py", "programs/subjects.c":
        shutil.copy(ROOT / "tests" / file, repository.folder)
    repository.write("molgauge.toml", COMMAND)
    repository.add_suites()
    repository.commit("quick")
    repository.asv("run", "HEAD^!", "--quick", "-e", "-b", "_500$")
    assert repository.points()["toy.c.time_cloud_500"][0]["status"] == "measured"
    edit(repository, "subjects.c", 'if (IS("slow-start")) usleep(5000);', "usleep(5000);")
    status, output = run(repository, "molgauge", "compare", "HEAD", *WIDE)
    assert (status, "slower" in output.lower()) == (1, True), output
    assert not (repository.folder / "subjects").exists()

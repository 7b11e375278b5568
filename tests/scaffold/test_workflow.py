"""The workflows: linted, and their scripts run on clones of depth 1, as a runner would run them."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from molgauge.scaffold.workflow import workflow_text
from tests.machines import ROOT, Machine, commit_all, copy_of_this_repository, git

OURS = ROOT / ".github" / "workflows" / "molgauge.yml"
NO_COMMIT, LOST_COMMIT = "0" * 40, "1" * 40


def test_our_workflow_is_the_one_that_init_writes():
    assert OURS.read_text(encoding="utf-8") == workflow_text(Path(), "", "3.11")


@pytest.mark.skipif(
    not (shutil.which("actionlint") and shutil.which("shellcheck")), reason="needs actionlint and shellcheck"
)
@pytest.mark.parametrize(("folder", "requirement"), [("", ""), ("", "./m.whl"), ("a: ${{ b", "molgauge @ git+URL@1")])
def test_actionlint_finds_nothing(folder, requirement):
    subprocess.run(["actionlint", "-"], input=workflow_text(Path(folder), requirement), encoding="utf-8", check=True)


class Job:
    def __init__(self, machine, origin, scratch):
        self.machine, self.clone, self.scratch = machine, scratch / "clone", scratch
        git(origin, "clone", "-q", "--depth=1", origin.as_uri(), self.clone)
        (file,) = (self.clone / ".github" / "workflows").iterdir()
        workflow = yaml.safe_load(file.read_text(encoding="utf-8"))
        job, self.variables = workflow["jobs"]["molgauge"], workflow["env"]
        self.folder = self.clone / job.get("defaults", {"run": {}})["run"].get("working-directory", "")
        self.steps = {step["name"]: step for step in job["steps"] if "run" in step}

    @property
    def summary(self):
        return (self.scratch / "summary").read_text(encoding="utf-8")

    def step(self, name, status=0, **variables):
        step = self.steps[name]
        runner = {"RUNNER_TEMP": str(self.scratch), "GITHUB_STEP_SUMMARY": str(self.scratch / "summary")}
        done = self.machine.run(step["run"], self.folder, **self.variables | step.get("env", {}) | runner | variables)
        assert done.returncode == status, done.stdout
        return done.stdout


@pytest.fixture
def history(project):
    """A repository whose `molgauge` only says which commit it was given, for testing how that is chosen."""
    project.write("origin/.github/workflows/molgauge.yml", workflow_text(Path(), "./m.whl"))
    machine = Machine(project.folder / "machine")
    project.write("machine/bin/molgauge", '#!/bin/sh\ngit cat-file -e "$2" && echo "base $2" && exit 2\n')
    (project.folder / "machine/bin/molgauge").chmod(0o755)
    return project.folder / "origin", lambda: Job(machine, project.folder / "origin", project.folder / "job")


@pytest.mark.parametrize(("before", "base"), [(0, 0), (NO_COMMIT, 1), (LOST_COMMIT, 1), ("", 1)])
def test_base_is_the_commit_before_the_push_or_else_the_parent(history, before, base):
    origin, start = history
    commits = [commit_all(origin) for _ in range(3)]
    job = start()
    assert f"base {commits[base]}" in job.step("Compare", 2, BEFORE=commits[0] if before == 0 else before)
    assert "exit status 2" in job.summary


def test_pull_request_is_compared_with_the_branch_that_it_goes_into(history):
    origin, start = history
    first, target = commit_all(origin), commit_all(origin)
    branch = git(origin, "commit-tree", "-p", first, "-m", "branch", "HEAD^{tree}")
    git(origin, "merge", "-q", "--no-ff", "-m", f"parent {branch}", branch)
    assert f"base {target}" in start().step("Compare", 2, BEFORE="")


def test_first_commit_has_nothing_to_compare(history):
    origin, start = history
    commit_all(origin)
    job = start()
    job.step("Compare", BEFORE=NO_COMMIT)
    assert "first commit" in job.summary


@pytest.mark.slow
def test_steps_of_a_project_in_a_subfolder(project):
    origin, inner = project.folder / "origin", project.folder / "origin" / "in here"
    project.write("origin/in here/pyproject.toml", '[project]\nname = "theirs"\ndependencies = ["numpy", "molgauge"]')
    project.write("origin/in here/molgauge.toml", 'build = "touch built"')
    project.write("origin/in here/requirements.txt", "scipy")
    before = commit_all(origin)
    subprocess.run([sys.executable, "-m", "molgauge", "init", "mlp-gradient", "--wheel"], cwd=inner, check=True)
    adopted = commit_all(origin)

    machine = Machine(project.folder / "machine")
    job = Job(machine, origin, project.folder / "adopting")
    job.step("Install molgauge", PIP_NO_INDEX="1")
    log = job.step("Install the project", PIP_NO_INDEX="1")
    assert "satisfied: scipy" in log and "satisfied: molgauge" in log and (job.folder / "built").exists()
    job.step("Test")
    job.step("Compare", BEFORE=before)
    assert "my-mlp-gradient" in job.summary

    starter = inner / "my_mlp_gradient.py"
    starter.write_text(starter.read_text().replace("2 * misses", "misses"))
    commit_all(origin)
    job = Job(machine, origin, project.folder / "breaking")
    job.step("Compare", 1, BEFORE=adopted, COMPARE_OPTIONS="--budget 2")
    assert "reference" in job.summary


@pytest.mark.slow
def test_our_own_steps_on_a_part_of_the_work(tmp_path):
    origin = copy_of_this_repository(tmp_path / "origin")
    before = git(origin, "rev-parse", "HEAD")
    commit_all(origin)
    job = Job(Machine(tmp_path / "machine"), origin, tmp_path / "job")
    job.step("Install the project")
    job.step("Test", PYTEST_ADDOPTS="tests/declare/test_judge.py")
    job.step("Compare", BEFORE=before, COMPARE_OPTIONS="--only mlp-gradient --budget 2 --threshold 100")
    assert "mlp-gradient" in job.summary

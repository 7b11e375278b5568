import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

import molgauge
from molgauge import catalog
from molgauge.declare.errors import UsageError
from molgauge.declare.project import Project
from molgauge.scaffold import workflow
from molgauge.scaffold.init import planned
from molgauge.scaffold.origin import Origin
from molgauge.scaffold.wheel import package_files
from tests.machines import git

ADDRESS = "git+https://example.org/molgauge.git@" + "a" * 40


@pytest.fixture(autouse=True)
def known_origin(monkeypatch):
    monkeypatch.setattr(workflow, "origin_of", lambda package: Origin(ADDRESS, private=False))


def init(what, folder=".", as_wheel=False):
    Path(folder).mkdir(parents=True, exist_ok=True)
    plan = planned(what, Path(folder).absolute(), as_wheel)
    plan.carry_out()
    return plan


def contents():
    return {str(file): file.read_bytes() for file in Path().rglob("*") if file.is_file()}


@pytest.mark.slow
@pytest.mark.parametrize("method", catalog.methods(), ids=lambda method: method.name)
def test_starter_passes(project, few_repeats, request, method):
    if method.starter is None:  # it calls the reference, which large inputs would only compare with itself
        request.getfixturevalue("small_inputs")
    init(method.name)
    record = molgauge.check(method.name, f"my-{method.name}", seed=0)
    assert record.passed, molgauge.summary(record)
    assert "advice" not in {row["status"] for row in record.implementations[0]["laws"]}


@pytest.mark.slow
def test_method_without_a_starter_gets_one_that_calls_its_reference(project):
    init("toy")
    assert molgauge.check("toy", "my-toy", seed=0).passed


def test_starter_of_a_projects_own_method_is_copied_with_its_claim(project):
    project.kernel("", "start.py")
    project.write(
        "own.py",
        """
        from dataclasses import replace
        from molgauge import Accuracy, Implementation
        from tests.toy import toy
        limits, waive = {"factor": 1}, {"mirror": 'a "b"'}
        start = Implementation("s", "start.py:f", Accuracy(float32=True), limits=limits, waive=waive)
        own = replace(toy, name="own", starter=start)
        """,
    )
    project.write("pyproject.toml", '[tool.molgauge.methods]\nown = "own.py:own"')
    init("own", "deep/inside")
    assert Path("my_own.py").read_text() == Path("start.py").read_text()
    expected = {"float32": True, "limits": {"factor": [1, 1]}, "waive": {"mirror": 'a "b"'}}
    declared = Project.around(Path.cwd()).implementations["my-own"].value
    assert declared == {"method": "own", "target": "my_own.py:f", **expected}


@pytest.mark.slow
def test_study_is_declared_and_reproduced(project):
    assert project.run("init", "study", "--wheel").returncode == 0
    (study,) = molgauge.reproduce("my-study", scale="full").studies
    assert (study["status"], [claim["verdict"] for claim in study["claims"]]) == ("done", ["reproduced"])


def test_nothing_is_overwritten_and_a_repeat_changes_nothing(project):
    for name in "pyproject.toml", "my_rg.py", "my_study.py", ".github/workflows/molgauge.yml", "benchmarks/__init__.py":
        project.write(name, "# mine\n")
    before = contents()
    for what in "rg", "split", "study", "asv":
        init(what)
    after = contents()
    assert {name: after[name] for name in before} == before
    declared = Project.around(Path.cwd())
    assert [entry.value["target"] for entry in declared.implementations.values()] == [
        "my_rg_2.py:radius_of_gyration",
        "my_split.py:split",
    ]
    assert (declared.studies["my-study-2"].value, "asv.conf.json" in after) == ("my_study_2.py:study", True)
    for what in "rg", "study", "asv", "workflow":
        init(what)
    assert contents() == after


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# no end of line",
        '\ufeffbuild = "make"\r\n',
        '[studies]  # ours\nold = "a.py:b"\n\n[implementations.old]\nmethod = "rg"\ntarget = "a.py:f"\n',
        '[tool.molgauge.implementations.my-rg]\nmethod = "split"\ntarget = "a.py:f"\n',
        'implementations = { old = { method = "rg", target = "a.py:f" } }\nstudies = { old = "a.py:b" }\n',
        'implementations.old.method = "rg"\nimplementations.old.target = "a.py:f"\nstudies.old = "a.py:b"\n',
    ],
)
def test_existing_declarations_keep_their_meaning_comments_and_mode(project, text):
    file = Path("molgauge.toml")
    file.write_bytes(text.encode())
    file.chmod(0o640)
    before = Project.around(Path.cwd())
    init("rg")
    init("study")
    after, written = Project.around(Path.cwd()), file.read_bytes().decode()
    for old, new in (before.implementations, after.implementations), (before.studies, after.studies):
        assert ({name: new[name] for name in old}, len(new)) == (old, len(old) + 1)
    assert all(line in written for line in text.splitlines() if "{" not in line)
    assert (after.build, file.stat().st_mode & 0o777) == (before.build, 0o640)


@pytest.mark.parametrize(
    ("what", "obstacle", "said"),
    [
        ("sasaa", "other", "Did you mean 'sasa'"),
        ("rg", ".github", "cannot write"),
        ("rg", "molgauge.toml", "cannot be read as TOML"),
        ("workflow", "other", "nothing is declared"),
    ],
)
def test_error_leaves_the_project_as_it_was(project, what, obstacle, said):
    project.write(obstacle, "in the way")
    before = contents()
    with pytest.raises(UsageError, match=said):
        init(what)
    assert contents() == before


def test_each_project_in_a_repository_gets_a_workflow_at_its_root(project):
    git(".", "init", "-q")
    project.write("pyproject.toml", '[project]\nname = "another"')
    folders = ["a/b", "a-b", 'odd: "name" #1']
    for folder in folders:
        init("rg", folder)
        assert "my-rg" in tomllib.loads(Path(folder, "molgauge.toml").read_text())["implementations"]
    jobs = [yaml.safe_load(file.read_text())["jobs"]["molgauge"] for file in Path(".github/workflows").iterdir()]
    assert sorted(job["defaults"]["run"]["working-directory"] for job in jobs) == sorted(folders)
    assert {job["steps"][2]["env"]["MOLGAUGE"] for job in jobs} == {f"molgauge @ {ADDRESS}"}


def test_wheel_that_git_would_ignore_is_pointed_out(project):
    git(".", "init", "-q")
    project.write(".gitignore", "*.whl")
    plan = init("rg", "inner", as_wheel=True)
    (file,) = Path(".github/workflows").iterdir()
    assert Path("inner", yaml.safe_load(file.read_text())["jobs"]["molgauge"]["steps"][2]["env"]["MOLGAUGE"]).is_file()
    assert "git add --force" in plan.notes[-1]


@pytest.mark.parametrize(
    ("theirs", "configuration"), [("benchmarks/long_run.py", "asv.conf.json"), ("asv.conf.json", "molgauge.conf.json")]
)
def test_suites_keep_out_of_a_projects_own_benchmarks(project, theirs, configuration):
    project.write(theirs, "{}")
    init("rg")
    plan = init("asv")
    written = json.loads(Path(configuration).read_text())
    assert not Path("benchmarks/declared.py").exists() and Path(written["benchmark_dir"], "declared.py").is_file()
    assert (written["results_dir"] == ".asv/results") == (plan.next_command == "asv run") == (theirs != "asv.conf.json")
    assert not init("asv").new


def test_suites_can_be_imported_outside_asv(project):
    init("rg")
    init("asv")
    assert subprocess.run([sys.executable, "benchmarks/declared.py"]).returncode == 0


def test_wheel_leaves_out_hidden_folders(project):
    for name in "code.py", ".ipynb_checkpoints/notes.py", "inner/.molgauge/data.npz", ".secret.md":
        project.write(f".venv/package/{name}", "")
    assert list(package_files(project.folder / ".venv" / "package")) == ["package/code.py"]

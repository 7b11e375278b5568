"""The plugin, driven through pytest on throwaway projects."""

import re
import subprocess
import sys

import pytest

import molgauge
from tests.toy import toy

DECLARATION = '[tool.molgauge.implementations.mine]\nmethod = "toy"\ntarget = "kernel.py:f"\n'
QUICK = 'waive = { repeatable = "it takes a second" }\n'
COUNTING = "open('calls.log', 'a').write('.')"
CRASH_WHEN_MIRRORED = """
if np.array_equal(state.get("last"), -xyz) and len(xyz): raise KeyError("mirrored")
state["last"] = xyz
"""
STUDY = """
from molgauge import Claim, Study
def experiment(scale, seed, data):
    open("runs.log", "a").write(f"{{scale}} {{seed}};")
    return {{"x": {x}}}
def x(tables):
    return tables["x"]
study = Study("paper", experiment, paper_scale="quick", findings=[lambda tables: {finding}], claims=[
    Claim("It is one [Table 2]", published=1, measure=x, within=0.1, chance=False),
    Claim("It is two", published=2, measure=x, within=0.1, chance=False),
    Claim("It is lovely", untestable="No figure is given."),
])
"""


class Session:
    """A run of pytest in this process: how each item ended, by the last part of its name."""

    def __init__(self, *arguments):
        self.ids, self.outcomes, self.texts, self.errors = [], {}, {}, []
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
            patch.delenv("PYTEST_ADDOPTS", raising=False)
            # The second would collect this whole process's garbage five times over.
            plugins = ["-p", "molgauge.pytest_plugin", "-p", "no:unraisableexception"]
            self.status = pytest.main([*plugins, "--assert=plain", *arguments], plugins=[self])

    def pytest_collection_finish(self, session):
        self.ids = [item.nodeid for item in session.items]

    def pytest_collectreport(self, report):
        self.errors += [report.longreprtext] * report.failed

    def pytest_runtest_logreport(self, report):
        if report.when == "call":
            name = report.nodeid.rpartition("::")[2]
            self.outcomes[name] = "xfailed" if hasattr(report, "wasxfail") else report.outcome
            self.texts[name] = getattr(report, "wasxfail", report.longreprtext)

    def having(self, outcome):
        return [name for name, each in self.outcomes.items() if each == outcome]


def declare(project, body="", more=QUICK):
    project.kernel(body)
    project.write("pyproject.toml", DECLARATION + more)


def calls(project):
    count = len((project.folder / "calls.log").read_text())
    (project.folder / "calls.log").unlink()
    return count


def test_every_law_is_an_item_and_all_together_make_the_calls_of_one_check(project):
    declare(project, COUNTING)
    session = Session()
    assert sorted(session.ids) == sorted(f"pyproject.toml::toy::mine::{law}" for law in toy.all_laws)
    assert (session.status, session.having("skipped")) == (0, ["repeatable"])
    assert "waived: it takes a second" in session.texts["repeatable"]
    whole = calls(project)
    assert molgauge.check("toy", "mine", seed=0).passed
    assert calls(project) == whole
    assert Session("-k", "mirror").outcomes == {"mirror": "passed"}
    assert 0 < calls(project) < whole / 4


@pytest.mark.parametrize("settings", ["", 'testpaths = ["tests"]', 'testpaths = [".", "tests"]'])
def test_bare_pytest_finds_them_once_and_a_named_file_does_not(project, settings):
    declare(
        project, more=f"[tool.pytest.ini_options]\n{settings}\naddopts = '--strict-markers --import-mode=importlib'"
    )
    project.write("tests/test_theirs.py", "def test_one(): pass")
    theirs = ["tests/test_theirs.py::test_one"]
    assert len([each for each in Session("--co").ids if each not in theirs]) == len(toy.all_laws)
    for arguments in ["tests/test_theirs.py"], ["-m", "not molgauge"], ["--ignore", "pyproject.toml"]:
        assert Session("--co", *arguments).ids == theirs
    one = "pyproject.toml::toy::mine::mirror"
    assert Session("--co", one).ids == [one]


@pytest.mark.slow
def test_failure_reads_as_in_check_and_replays_from_where_pytest_ran(project, monkeypatch):
    project.kernel("factor /= 10", "my project/kernel.py")
    project.write("my project/pyproject.toml", DECLARATION + QUICK)
    session = Session("-k", "reference")
    text, replay = session.texts["reference"], re.search(r"Repeat it: (.+)", session.texts["reference"])[1]
    assert "1 point, shrunk from 3" in text and "the result is in nm" in text
    script = replay.replace("molgauge replay", f"{sys.executable} -m molgauge replay")
    assert subprocess.run(script, shell=True, env=project.environment).returncode == 1
    monkeypatch.chdir("my project")
    assert text.partition("Repeat it")[0] in molgauge.summary(molgauge.check("toy", "mine", seed=0))


@pytest.mark.slow
def test_seed_is_fixed_until_the_option_changes_it(project):
    declare(project, "open('inputs.log', 'a').write(f'{xyz.sum()};')")
    seen = []
    for arguments in [], [], ["--molgauge-seed", "7"]:
        Session("-k", "reference", *arguments)
        seen.append((project.folder / "inputs.log").read_text())
        (project.folder / "inputs.log").unlink()
    assert seen[0] == seen[1] != seen[2]


@pytest.mark.parametrize(
    ("selection", "reporter"),
    [("mine", "answers"), ("answers or reference", "answers"), ("not answers", "mirror"), ("shape or finite", "shape")],
)
def test_crash_under_one_law_is_reported_once_whatever_is_selected(project, selection, reporter):
    declare(project, CRASH_WHEN_MIRRORED)
    session = Session("-k", selection)
    assert session.having("failed") == [reporter]
    assert "FAILED answers" in session.texts[reporter] and "KeyError: 'mirrored'" in session.texts[reporter]


def test_guard_alone_tries_the_inputs_and_ignores_other_laws(project):
    declare(project, "factor = np.nan if len(xyz) == 40 else 2 * factor")
    session = Session("-k", "finite or shape")
    assert session.outcomes == {"shape": "passed", "finite": "failed"}
    assert len(list(project.folder.glob(".molgauge/failures/*"))) == 1


@pytest.mark.slow
def test_guards_do_not_pass_when_nothing_was_answered(project):
    declare(project, "raise KeyError")
    session = Session()
    assert (session.having("failed"), session.having("passed")) == (["answers"], [])


@pytest.mark.slow
def test_waivers_that_leave_nothing_to_check_fail(project):
    declare(project, more='waive = { reference = "a", mirror = "b", repeatable = "c", answers = "d" }')
    assert "nothing could be checked" in Session().texts["answers"]


def test_target_that_cannot_be_loaded_fails_once(project):
    project.write("pyproject.toml", DECLARATION)
    session = Session()
    assert (session.having("failed"), session.having("passed")) == (["reference"], [])
    assert "implementations.mine.target: there is no file" in session.texts["reference"]


def test_missing_gpu_is_a_skip_with_its_reason(project, monkeypatch):
    monkeypatch.setitem(molgauge.declare.devices.DEVICES, "cuda", lambda: "in need of a CUDA GPU")
    declare(project, more='device = "cuda"')
    session = Session()
    assert set(session.outcomes.values()) == {"skipped"}
    assert all("in need of a CUDA GPU" in text for text in session.texts.values())


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (DECLARATION + "flaot32 = true", "implementations.mine: unknown key 'flaot32'"),
        (DECLARATION.replace("molgauge", "molgage"), "Did you mean [tool.molgauge]?"),
        (DECLARATION + "limits = {", "cannot be read as TOML"),
        ('[tool.molgauge.studies]\npaper = "absent.py:study"', "studies.paper: there is no file"),
    ],
)
def test_bad_declaration_is_one_error(project, text, said):
    project.write("inner/pyproject.toml", text)
    (error,) = Session().errors
    assert said in error and "\n" not in error


def test_project_that_declares_nothing_imports_nothing(project):
    project.write("pyproject.toml", '[project]\ndependencies = ["molgauge"]\n[tool.molgauge]\nbuild = "make"')
    for place, text in enumerate(["name = {{ molgauge }}", "tool = 3", "project = [1]", "\x00"]):
        project.write(f"templates/{place}/pyproject.toml", text)
    project.write("test_it.py", "import sys\ndef test_it(): assert 'numpy' not in sys.modules")
    # pytest warns of a plugin's package that was imported before it, unless the package says not to.
    code = "import molgauge, pytest, sys; assert not pytest.main(['-Werror']); molgauge.pytest_plugin"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def study(project, x="1.0", finding="'Fine.'"):
    project.write("paper.py", STUDY.format(x=x, finding=finding))
    project.write("molgauge.toml", '[studies]\npaper = "paper.py:study"')


def test_study_runs_once_and_a_miss_is_an_expected_failure(project):
    study(project)
    session = Session("--molgauge-scale", "full", "--molgauge-seed", "3")
    expected = {"runs": "passed", "it-is-one-table-2": "passed", "it-is-two": "xfailed", "it-is-lovely": "skipped"}
    assert (session.status, session.outcomes) == (0, expected)
    assert "not reproduced: published 2, measured 1" in session.texts["it-is-two"]
    assert (project.folder / "runs.log").read_text() == "full 3;"


@pytest.mark.slow
def test_miss_fails_when_asked_and_a_broken_study_always(project):
    study(project)
    assert Session("--runxfail").having("failed") == ["it-is-two"]
    study(project, x="1 / 0")
    assert (Session().having("failed"), Session("-k", "it-is").having("failed")) == (["runs"], ["it-is-one-table-2"])
    study(project, finding="tables['absent']")
    session = Session()
    assert (session.having("failed"), session.having("passed")) == (["runs"], ["it-is-one-table-2"])


@pytest.mark.slow
def test_last_failed_finds_a_crash_again_and_then_forgets_it(project):
    declare(project, CRASH_WHEN_MIRRORED, QUICK + '[tool.pytest.ini_options]\ntestpaths = ["tests"]')
    project.write("tests/test_nothing.py", "")
    Session("--import-mode=importlib")
    assert Session("--lf").outcomes == {"answers": "failed"}
    project.kernel("")
    assert Session("--lf").outcomes == {"answers": "passed"}


@pytest.mark.slow
def test_hang_is_waited_for_once(project):
    declare(project, f"{COUNTING} if len(xyz) == 40 else None\nif len(xyz) == 40: time.sleep(60)")
    session = Session("--molgauge-timeout", "0.5")
    assert session.having("failed") == ["answers"]
    assert "the check stopped at a hang" in session.texts["mirror"]
    assert calls(project) == 1


@pytest.mark.slow
def test_xdist_repeats_no_law_and_loses_no_crash(project):
    def distributed():
        command = [sys.executable, "-m", "pytest", "-n", "2"]
        return subprocess.run(command, env=project.environment, stdout=subprocess.PIPE, encoding="utf-8").stdout

    declare(project, COUNTING, QUICK + '[tool.pytest.ini_options]\ntestpaths = ["tests"]')
    project.write("tests/test_nothing.py", "")
    assert f"{len(toy.all_laws) - 1} passed, 1 skipped" in distributed()
    shared = calls(project)
    Session("--import-mode=importlib")
    assert shared == calls(project)
    project.kernel(CRASH_WHEN_MIRRORED)
    assert re.findall(r"^FAILED (\S+::\S+)", distributed(), re.M) == ["pyproject.toml::toy::mine::answers"]


def test_this_repository_collects_nothing_of_its_own(monkeypatch, request):
    monkeypatch.chdir(request.config.rootpath)
    assert Session("--co", "-p", "no:cacheprovider", "-o", "python_files=none").ids == []


def test_path_in_addopts_does_not_hide_them(project):
    declare(project, more="[tool.pytest.ini_options]\naddopts = '--import-mode=importlib tests'")
    project.write("tests/test_theirs.py", "def test_one(): pass")
    assert len(Session("--co").ids) == 1 + len(toy.all_laws)
    assert Session("--co", "tests").ids == ["tests/test_theirs.py::test_one"]


@pytest.mark.parametrize("settings", ["", "testpaths = tests"])
def test_misnamed_file_is_an_error(project, settings):
    project.write("molguage.toml", DECLARATION)
    project.write("pytest.ini", f"[pytest]\n{settings}")
    project.write("tests/data.txt", "")
    (error,) = Session().errors
    assert "Did you mean to name it molgauge.toml?" in error

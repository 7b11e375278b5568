import hashlib
import json
import re
import signal
import time
from pathlib import Path

import psutil
import pytest

STUDIES = """
    import ctypes, os, sys
    from molgauge import Claim, Study

    def study(name, body):
        claims = [Claim(f"It is {n}", published=n, measure=lambda tables: tables["x"], within=0.1) for n in (1, 2)]
        return Study(name, experiment=lambda scale, seed, data: {"x": body()}, claims=claims)

    good = study("good", lambda: print("noise") or 1)
    raises = study("raises", lambda: 1 / 0)
    exits = study("exits", lambda: os._exit(0))
    crashes = study("crashes", lambda: ctypes.string_at(0))
"""

# It logs each step that it computes, and waits in the second while the file "wait" exists.
LONG = """
    import os, subprocess, sys, time
    from pathlib import Path
    from molgauge import Claim, Study

    def compute(step, seed):
        with open("log", "a") as log:
            log.write(f"{step} ")
        if step == "second" and Path("wait").exists():
            child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
            Path("pids.tmp").write_text(f"{os.getpid()} {child.pid}")
            Path("pids.tmp").rename("pids")
            time.sleep(100)
        return seed + 1

    def experiment(scale, seed, data, run):
        return sum(run.step(step, lambda: compute(step, seed)) for step in ("first", "second"))

    claims = [Claim("Two", published=2, measure=float, within=0)]
    short = Study("short", lambda scale, seed, data: compute("short", seed), claims)
    long = Study("long", experiment, claims)
"""


def interrupt(project, *arguments, by=signal.SIGINT):
    """Stop a run in its second step, and return the processes that it had."""
    project.write("wait", "")
    # A shell leaves SIGINT ignored in what it starts in the background.
    with project.start(*arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        while not Path("pids").exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        started = [psutil.Process(int(pid)) for pid in Path("pids").read_text().split()]
        process.send_signal(by)
        stdout, stderr = process.communicate()
    assert (process.returncode != 0, stdout, "Traceback" in stderr) == (True, "", False)
    for name in "wait", "pids", "log":
        Path(name).unlink()
    return started


def have_ended(processes):
    deadline = time.monotonic() + 5
    while time.monotonic() < deadline:
        try:
            if all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes):
                return True
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.02)
    return False


def computed(project, *arguments):
    Path("log").write_text("")
    result = project.run(*arguments)
    assert result.returncode == 0, result.stderr
    return Path("log").read_text().split(), result.stdout


def test_a_claim_that_fails_is_a_result(project):
    project.write("my studies.py", STUDIES)
    result = project.run("reproduce", "my studies.py:good", "--scale", "full", "--out", "out")
    assert (result.returncode, "noise" in result.stdout) == (0, False)
    assert "1 reproduced; 1 not reproduced" in result.stdout
    record = json.loads(Path("out/record.json").read_text())
    claims = [(c["published"], c["measured"], c["verdict"]) for c in record["studies"][0]["claims"]]
    assert claims == [(1, 1, "reproduced"), (2, 1, "not reproduced")]
    assert record["settings"]["command"] == "molgauge reproduce 'my studies.py:good' --scale full"
    digest = hashlib.sha256(Path("my studies.py").read_bytes()).hexdigest()
    assert f"my studies.py, SHA-256 {digest}" in Path("out/report.md").read_text(encoding="utf-8")
    assert all("It is 2" in Path("out", name).read_text(encoding="utf-8") for name in ("index.html", "report.md"))


def test_broken_studies_exit_1_and_the_others_are_reported(project):
    project.write("mine.py", STUDIES)
    project.write("typo.py", "def (")
    result = project.run(
        "reproduce", "typo.py:s", *(f"mine.py:{name}" for name in ("raises", "exits", "crashes", "good"))
    )
    assert result.returncode == 1
    reasons = re.findall(r"BROKEN\. It (\w+:? \w+)", result.stdout)
    assert reasons == ["raised SyntaxError", "raised ZeroDivisionError", "ended its", "crashed: Segmentation"]
    assert "mine.py:10" in result.stdout
    assert "1 supported at reduced scale or on other data; 1 inconclusive" in result.stdout


def test_a_wrong_call_exits_2_before_any_work(project):
    project.write("mine.py", LONG)
    project.write("notes/report.md", "mine")
    project.write("wrong.py", "from molgauge import Claim\nClaim('c', tolerance=1)")
    for wrong, message in [
        (["mine.py:lng"], "Did you mean 'long'"),
        (["wrong.py:s"], "'tolerance'. It takes: text, published"),
        (["--out", "mine.py"], "not a folder"),
        (["--out", "notes"], "did not write"),
    ]:
        result = project.run("reproduce", "mine.py:short", *wrong)
        assert (result.returncode, result.stdout, Path("log").exists()) == (2, "", False)
        assert message in result.stderr


def test_nothing_testable_exits_2_and_a_broken_part_exits_1(project):
    project.write(
        "mine.py",
        """
        from molgauge import Claim, Package, Study
        parts = lambda scale, seed, data: {}, [Claim("c", measure=len, at_most=1)]
        lacking = Study("lacking", *parts, needs=[Package("no_such")])
        typo = Study("typo", *parts, figures=[lambda tables: tables["zz"]])
        """,
    )
    for name, status, shown in [
        ("lacking", 2, ["Nothing could be checked", "pip install no_such"]),
        ("typo", 1, ["1 supported", "In figure 1: KeyError"]),
    ]:
        result = project.run("reproduce", f"mine.py:{name}")
        assert (result.returncode, [text for text in shown if text not in result.stdout]) == (status, [])


def test_interrupted_run_leaves_no_process_and_resumes_once(project):
    project.write("mine.py", LONG)
    command = ("reproduce", "mine.py:short", "mine.py:long")
    assert have_ended(interrupt(project, *command))
    steps, shown = computed(project, *command)
    assert (steps, shown.count("resumed after an interruption")) == (["second"], 2)
    assert re.search(r"Two +2 +2 ", shown)
    assert list(Path(".molgauge/checkpoints").iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("change", ["nothing", "seed", "scale", "budget", "data", "source", "helper"])
def test_killed_run_resumes_only_if_nothing_changed(project, change):
    project.write("mine.py", LONG + "    import helper")
    files = {"source": "mine.py", "helper": "helper.py", "data": "data/set.txt"}
    for name in "helper", "data":
        project.write(files[name], "")
    command = ("reproduce", "mine.py:long", "--data", "data")
    assert have_ended(interrupt(project, *command, by=signal.SIGKILL))
    if change in files:
        Path(files[change]).write_text(Path(files[change]).read_text() + "\n")
    flags = {"seed": ["--seed", "1"], "scale": ["--scale", "full"], "budget": ["--budget", "9"]}.get(change, [])
    assert computed(project, *command, *flags)[0] == ["first", "second"][change == "nothing" :]
    assert computed(project, *command, *flags)[0] == ["first", "second"]


def test_installed_studies_are_listed_and_a_bad_one_stops_no_other(project):
    project.write("site/offered.py", STUDIES)
    project.write("site/more-1.dist-info/METADATA", "Name: more\nVersion: 1\n")
    project.write("site/more-1.dist-info/entry_points.txt", "[molgauge.studies]\ngood = offered:good\nbad = gone:s\n")
    listed = project.run("list").stdout
    assert re.search(
        r"chain-size .*\nneural-sasa .*\n(.+\n)+good .*\nbad +cannot be loaded: there is no module gone", listed
    )
    result = project.run("reproduce", "bad", "good")
    assert (result.returncode, "Of 2 claims" in result.stdout) == (1, True)


def test_example_in_the_docs(project):
    page = (Path(__file__).parents[2] / "docs" / "studies.md").read_text(encoding="utf-8")
    project.write("walks.py", re.search(r"```python\n(.*?)```", page, re.S)[1])
    result = project.run("reproduce", "walks.py:walks", "--scale", "full")
    assert (result.returncode, "Of 2 claims: 1 reproduced; 1 not reproduced." in result.stdout) == (0, True)

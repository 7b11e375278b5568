import json
import os
import shlex
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import psutil
import pytest


def test_help_imports_nothing_heavy():
    code = "import sys, molgauge.cli; print(*{'numpy', 'scipy', 'pandas', 'numba', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_list(project):
    assert "sasa(xyz, radii, probe)" in project.run("list").stdout
    page = project.run("list", "sasa").stdout
    assert "Rotating the atoms does not change the answer." in page
    assert "voronota-lt" in page


def test_failure_is_shown_saved_and_replayed_by_the_printed_command(project):
    target = project.kernel("print('noise')\nif len(xyz) > 1: raise OSError('\\x1b[2J<&>')", "my kernel.py")
    result = project.run("check", "toy", target, "--json", "out/record.json", "--junit", "out/junit.xml")
    assert result.returncode == 1
    assert "FAILED answers: Every valid input gets an answer" in result.stdout
    assert "xyz = [[" in result.stdout
    assert "noise" not in result.stdout
    assert "\x1b" not in result.stdout + result.stderr
    seed = json.loads((project.folder / "out/record.json").read_text())["settings"]["seed"]
    assert f"--seed {seed}" in result.stdout
    junit = ElementTree.parse(project.folder / "out/junit.xml").getroot()
    assert junit.get("failures") == "1"
    assert "<&>" in junit.find(".//failure").text

    command = shlex.split(result.stdout.partition("Repeat it: molgauge")[2].splitlines()[0])
    assert project.run(*command).returncode == 1
    assert project.run(*command, project.kernel("pass")).returncode == 0


def test_wrong_signature_gives_a_wrapper_that_works(project):
    project.write("mine.py", "from tests.toy import lengths\ndef f(k, points):\n    return lengths(points, k)\n")
    result = project.run("check", "toy", "mine.py:f")
    assert (result.returncode, result.stdout) == (2, "")
    project.write("wrapper.py", result.stderr.partition("instead:\n")[2])
    assert project.run("check", "toy", "wrapper.py:wrapped").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("check sas", "Did you mean 'sasa'"),
        ("check sasa cpo", "Did you mean 'cpu'"),
        ("check toy absent.py:f", "there is no file"),
        ("check toy kernel.py", "kernel.py:NAME"),
        ("bench toy kernel.py:g", "Choose from: lengths, f"),
        ("check toy broken.py:f", "SyntaxError"),
        ("check toy quits.py:f", "exit"),
        ("check sasa kernel.py:f --points 0", "positive"),
        ("check sasa kernel.py:f --points 9 --slices 9", "one accuracy class"),
        ("check toy kernel.py:f --json site", "is a folder"),
        ("check toy kernel.py:f --json kernel.py/x", "not a folder"),
        ("replay absent.json", "No such file"),
        ("replay kernel.py", "not a molgauge record"),
        ("replay future.json", "Upgrade molgauge"),
        ("replay damaged.json", "damaged"),
    ],
)
def test_wrong_call_exits_2_with_its_cause(project, arguments, cause):
    project.kernel("pass")
    project.write("broken.py", "def f(:")
    project.write("quits.py", "raise SystemExit(0)")
    project.write("future.json", '{"format": "molgauge-record", "version": 99}')
    parts = '"kind": "check", "method": {"name": "toy"}, "settings": {}, "implementations": [{}], "provenance": {}'
    project.write("damaged.json", f'{{"format": "molgauge-record", "version": 1, {parts}}}')
    result = project.run(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def test_bench_prints_a_table_even_in_ascii(project):
    project.environment["PYTHONIOENCODING"] = "ascii"
    result = project.run("bench", "toy", project.kernel("pass"), "--json", "bench.json")
    assert result.returncode == 0
    assert result.stdout.splitlines()[3].split()[:3] == ["1", "kernel.py:f", "exact"]
    assert len(json.loads((project.folder / "bench.json").read_text())["implementations"][0]["timings"]) == 2


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, *[signal.SIGKILL] * (sys.platform == "linux")])
def test_stopping_the_harness_leaves_no_process(project, stop):
    target = project.kernel("os.system('trap \"\" INT TERM; touch started; sleep 100')")
    as_from_a_terminal = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with project.start("check", "toy", target, **as_from_a_terminal) as harness:
        while not (project.folder / "started").exists():
            assert harness.poll() is None
            time.sleep(0.05)
        family = psutil.Process(harness.pid).children(recursive=True)
        os.kill(harness.pid, stop)
        assert "Traceback" not in harness.communicate()[1]
    assert harness.returncode in (128 + stop, -signal.SIGKILL)
    assert len(family) >= 2
    _, alive = psutil.wait_procs(family, timeout=1)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []

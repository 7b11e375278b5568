"""`molgauge report`, on records that real runs made."""

import re
import shlex

from typer.testing import CliRunner

import molgauge
from molgauge.cli import app
from molgauge.engine import verdicts
from molgauge.report.pages.studies import TONES


def test_report_of_a_check_gives_a_command_that_fails_alike(project):
    target = project.kernel("factor = factor * 2", name="my kernel.py")
    checked = molgauge.check("toy", target, float32=True)
    checked.save("check.json")
    molgauge.replay(checked).save("replay.json")

    done = CliRunner().invoke(app, ["report", "check.json", "replay.json"])
    assert (done.exit_code, done.stdout) == (0, "report/index.html\n")
    text = (project.folder / "report/report.md").read_text(encoding="utf-8")
    assert all(part in text for part in ("✗ fails", "FAILED reference", "2 times the truth", "✗ still fails"))

    again = CliRunner().invoke(app, shlex.split(re.search("^molgauge (check .*)", text, re.M)[1]))
    assert (again.exit_code, again.stdout) == (1, molgauge.summary(checked) + "\n")


def test_wrong_file_exits_2_with_the_cause(project):
    project.write("notes.json", "{")
    done = project.run("report", "notes.json")
    assert done.returncode == 2
    assert "notes.json is not a molgauge record: it is not valid JSON" in done.stderr
    assert not (project.folder / "report").exists()


def test_report_knows_each_verdict_that_a_claim_can_get():
    names = "REPRODUCED SUPPORTED NOT_REPRODUCED INCONCLUSIVE NOT_TESTABLE"
    assert list(TONES) == [getattr(verdicts, name) for name in names.split()]

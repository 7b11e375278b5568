import os
import signal
import time
from pathlib import Path

import psutil
import pytest

from molgauge.engine.sweep.journal import Journal
from molgauge.engine.sweep.outcomes import Outcome, outcome_of
from molgauge.engine.sweep.sources import Source
from molgauge.report.rows import Sheet

SOURCES = [Source(f"{number}.pts", 1, "stamp") for number in range(3)]


def interrupted(path, depends_on=()):
    with pytest.raises(KeyboardInterrupt), Journal(path, "sweep") as journal:
        journal.depend_on(depends_on)
        for source in SOURCES:
            journal.keep(source, Outcome(source.name, {"n": 1}, source.name.encode()))
        raise KeyboardInterrupt


def kept(path, sweep="sweep", sources=SOURCES):
    with Journal(path, sweep) as journal:
        return [b"".join(journal.outcome(source).chunks()) for source in sources if source in journal]


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: data[:-40], lambda data: data[:-6] + bytes(6)])
def test_a_torn_write_costs_only_its_entry(tmp_path, damage):
    interrupted(path := tmp_path / "journal")
    path.write_bytes(damage(path.read_bytes()))
    assert kept(path) == [b"0.pts", b"1.pts"]
    assert not path.exists()


def test_what_has_changed_is_not_taken_over(tmp_path):
    path, code = tmp_path / "journal", tmp_path / "code.py"
    code.write_text("1")
    interrupted(path, [str(code)])
    assert kept(path, sources=[SOURCES[0]._replace(stamp="new"), SOURCES[1]]) == [b"1.pts"]
    interrupted(path)
    assert kept(path, "another sweep") == []
    interrupted(path, [str(code)])
    code.write_text("22")
    assert kept(path) == []


def test_a_run_goes_on_without_a_journal_that_another_has(tmp_path):
    interrupted(path := tmp_path / "journal")
    with Journal(path, "sweep") as first:
        assert kept(path) == []
        assert b"".join(first.outcome(SOURCES[2]).chunks()) == b"2.pts"


@pytest.mark.parametrize(
    "changed", ["nothing", "helper.py", *(pytest.param(name, marks=pytest.mark.slow) for name in ("weight", "shift"))]
)
def test_an_edit_to_anything_behind_the_answers_starts_afresh(folder, monkeypatch, changed):
    folder.fill(4)
    texts = {"helper.py": "SCALE = 1", "weight": "1", "shift": "0"}
    for name, text in texts.items():
        folder.project.write(name, text)
    using = folder.project.kernel("import helper\nfactor *= helper.SCALE * float(open('weight').read())")
    call = {"using": using, "shift": "shift", "per": "total", "jobs": 1}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Sheet, "finish", lambda sheet: signal.raise_signal(signal.SIGINT))
        folder.rows("d", **call)
    if changed in texts:
        folder.project.write(changed, texts[changed] + ".0")
    assert folder.rows("d", **call) == (0, folder.totals(range(4)))
    assert len(folder.started()) == (8 if changed in texts else 4)


@pytest.mark.parametrize(
    ("stop", "out"), [(signal.SIGKILL, ["--out", "rows.csv"]), pytest.param(signal.SIGINT, [], marks=pytest.mark.slow)]
)
def test_an_interrupted_run_resumes(folder, stop, out):
    folder.fill(200, wait=150)
    command = "run", "filed", "d", "--per", "total", "--format", "csv", "--jobs", "1", *out
    with folder.project.start(*command) as process:
        worker = psutil.Process(folder.wait_for(150))
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    assert not psutil.wait_procs([worker], timeout=5)[1] or worker.status() == psutil.STATUS_ZOMBIE
    assert not Path("rows.csv").exists()
    Path("go").touch()
    folder.log.unlink()
    folder.project.write(folder.name(1), "0 0 2\n")  # the same total, from another file
    os.remove(folder.name(2))  # noqa: PTH107
    result = folder.project.run(*command)
    assert (Path("rows.csv").read_text() if out else result.stdout) == folder.totals([0, 1, *range(3, 200)])
    again = [name for name, _ in folder.started()]
    assert again[0] == folder.name(1)
    assert again[1] > folder.name(50)
    assert "resuming" in result.stderr
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_is_no_bad_file_and_leaves_no_scratch(folder, tmp_path_factory, stop):
    folder.fill(2, wait=1)
    folder.project.environment["TMPDIR"] = str(scratch := tmp_path_factory.mktemp("scratch"))
    files = ["d"] if stop == signal.SIGKILL else [folder.name(1)]  # in workers, or in the command's own process
    with folder.project.start("run", "filed", *files, "--out", "rows.csv") as process:
        folder.wait_for(1)
        assert stop != signal.SIGKILL or list(scratch.iterdir())
        process.send_signal(stop)
        assert "error" not in process.communicate()[1]
    assert process.returncode == (-stop if stop == signal.SIGKILL else 128 + stop)
    assert not Path("rows.csv").exists()
    deadline = time.monotonic() + 60
    while list(scratch.iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_an_interruption_inside_another_error_is_no_bad_file():
    def job(name, write):
        raise SystemError("returned a result with an exception set") from KeyboardInterrupt()

    with pytest.raises(KeyboardInterrupt):
        outcome_of(job, "0.pts", str)


@pytest.mark.slow
def test_a_longer_name_costs_a_table_no_answers(folder, monkeypatch):
    folder.fill(3)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Sheet, "finish", lambda sheet: signal.raise_signal(signal.SIGINT))
        folder.rows("d", format="table", per="total", jobs=1)
    folder.project.write("d/a-longer-name.pts", "0 0 4\n")
    rows = folder.rows("d", format="table", per="total", jobs=1)[1]
    assert [line.split()[1] for line in rows.splitlines()] == ["length", "1.0000", "2.0000", "3.0000", "4.0000"]
    assert len(folder.started()) == 4

import csv
import io
import json
import os
import signal
import subprocess
import sys
import tracemalloc
from dataclasses import make_dataclass, replace
from pathlib import Path

import numpy as np
import pytest

import molgauge
from molgauge import Implementation, Runner, UsageError
from molgauge.cli.rows import write_rows
from molgauge.engine.sweep.sweeping import Where
from molgauge.report import progress
from molgauge.report.notes import Notes
from molgauge.run_api import Request
from tests.toy_files import filed


def written(format, *blocks):
    """Return what a runner that yields these blocks writes for one file."""
    Path("=a,%s.pts").touch()
    runner = Runner("filed", "", answer=lambda *_: iter(blocks), suffixes=[".pts"])
    request, stream = Request(replace(filed, runner=runner), ["=a,%s.pts"], {}, None, Where(), None), io.BytesIO()
    write_rows(request, format, stream, all_notes=False)
    return stream.getvalue().decode()


AWKWARD = {
    "name": ["=1+1", 'O5"\n', "-2", "\x1b[0m"],
    "count": np.array([-1, 2, 3, 4]),
    "area": np.array([0.1 + 0.2, np.nan, -1e-300, np.inf]),
    "mixed": ["A", float("nan"), None, np.float64(1.5)],
    "frame": 7,
}


def test_csv_keeps_every_digit_and_keeps_text_inert(project):
    assert list(csv.reader(io.StringIO(written("csv", AWKWARD)))) == [
        ["file", "name", "count", "area", "mixed", "frame"],
        ["'=a,%s.pts", "'=1+1", "-1", "0.30000000000000004", "A", "7"],
        ["'=a,%s.pts", 'O5"\n', "2", "", "", "7"],
        ["'=a,%s.pts", "-2", "3", "-1e-300", "", "7"],
        ["'=a,%s.pts", "\\x1b[0m", "4", "inf", "1.5", "7"],
    ]


def test_json_is_strict_and_has_null_for_what_is_missing(project):
    rows = json.loads(written("json", AWKWARD, AWKWARD), parse_constant=pytest.fail)
    assert [row["area"] for row in rows] == [0.1 + 0.2, None, -1e-300, "inf"] * 2
    assert [row["name"] for row in rows[:4]] == AWKWARD["name"]
    assert rows[1] == {"file": "=a,%s.pts", "name": 'O5"\n', "count": 2, "area": None, "mixed": None, "frame": 7}
    assert json.loads(written("json", {"area": []})) == []


def test_a_table_lines_up_across_blocks(project):
    assert written("table", {"atom": ["CA"], "area": [1.5]}, {"atom": ["\n"], "area": [float("nan")]}).splitlines() == [
        "file       atom          area",
        "=a,%s.pts  CA          1.5000",
        "=a,%s.pts  \\n               -",
    ]


@pytest.mark.parametrize("blocks", [[{"a": [1], "b": [1, 2]}], [{"a": [1]}, {"b": [1]}], [{"file": [1]}], [3]])
def test_malformed_rows_are_the_runners_fault(project, blocks):
    with pytest.raises(UsageError, match="the runner of filed yields"):
        written("csv", *blocks)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"factr": 2}, "Did you mean 'factor'"),
        ({"factor": "2"}, "factor must be a number"),
        ({"per": "atom"}, "Choose from: point, total"),
        ({"repeat": 0}, "repeat must be 1 or more"),
        ({"repeat": 2000}, "only one file"),
        ({"jobs": 0}, "jobs must be"),
        ({"timeout": 0}, "the timeout must be"),
        ({"using": "absent"}, "unknown implementation"),
        ({"format": "xml"}, "unknown format"),
        ({"format": None, "out": "rows.csv.gz"}, "would not be what its name says"),
        ({"out": "d/001.pts"}, "is an input"),
        ({"out": "molgauge.toml", "shift": "molgauge.toml"}, "is an input"),
    ],
)
def test_a_wrong_call_is_refused_before_any_work(folder, call, message):
    folder.fill(2)
    with pytest.raises(UsageError, match=message):
        folder.rows("d", **call)
    assert folder.started() == []


@pytest.mark.parametrize(("name", "kind", "message"), [("jobs", int, "another name"), ("cell", dict, "an option is")])
def test_an_option_that_cannot_be_offered_is_refused(name, kind, message):
    with pytest.raises(UsageError, match=message):
        replace(filed.runner, options=make_dataclass("Options", [(name, kind)]))


def test_bad_files_cost_no_other_and_leave_no_rows(folder, capsys):
    folder.fill(60, cut=3, crash=20, hang=40)
    status, rows = folder.rows("d", "absent.pts", per="total", jobs=1, timeout=2)
    assert (status, rows) == (1, folder.totals(sorted(set(range(60)) - {3, 20, 40})))
    assert [line for line in capsys.readouterr().err.splitlines() if "read" not in line and "%]" not in line] == [
        "error: d/003.pts: it is cut off",
        "error: d/020.pts: its worker crashed: Segmentation fault (signal 11)",
        "error: d/040.pts: its worker timed out: no answer within 2 s",
        "error: absent.pts: No such file or directory",
        "57 files answered, and 4 bad",
    ]


def test_several_workers_keep_the_order_of_the_files(folder):
    folder.fill(300)
    assert folder.rows("d", out="rows.csv", format=None, per="total", jobs=3) == (0, "")
    assert Path("rows.csv").read_text() == folder.totals(range(300))
    assert sorted(name for name, _ in folder.started()) == list(map(folder.name, range(300)))
    assert not list(Path().glob(".*"))


def test_a_failed_run_leaves_the_old_output(folder):
    folder.fill(1, cut=0)
    Path("rows.csv").write_text("old")
    with pytest.raises(UsageError, match=r"^d/000.pts: it is cut off$"):
        folder.rows("d", out="rows.csv")
    assert Path("rows.csv").read_text() == "old"
    assert not list(Path().glob(".*"))


def test_memory_does_not_grow_with_a_files_rows(folder):
    folder.project.write("long.pts", "1 2 3\n" * 1000)

    def peak(blocks):
        tracemalloc.start()
        folder.rows("long.pts", out="rows.csv", repeat=blocks)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert Path("rows.csv").read_bytes().count(b"\n") == 1 + 1000 * blocks
        return most

    assert peak(300) < 1.2 * peak(100)


def test_a_rare_note_is_shown_among_many_common_ones():
    lines = []
    notes = Notes(lines.append, 1000, all_notes=False)
    for number in range(1000):
        notes.add(f"{number}.pdb", "XE has no radius" if number == 700 else f"left out {number} waters")
    notes.finish()
    assert lines[3:] == ["700.pdb: XE has no radius", "996 more notes, which --all-notes shows"]


def test_python_gets_a_frame_and_a_warning_of_bad_files(folder):
    folder.fill(3, cut=1)
    with pytest.warns(UserWarning, match="1 of 3 files could not be answered.*d/001.pts: it is cut off"):
        frame = molgauge.run(filed, Path("d"), factor=2, tag="x", jobs=1)
    assert frame.to_dict("list") == {
        "file": ["d/000.pts"] * 2 + ["d/002.pts"] * 2,
        "point": [0, 1, 0, 1],
        "tag": ["x"] * 4,
        "length": [0.0, 2.0, 4.0, 2.0],
    }
    assert frame.attrs["bad_files"] == {"d/001.pts": "it is cut off"}
    assert frame.attrs["notes"] == ["d/000.pts: read 6 words", "d/002.pts: read 6 words"]
    with pytest.raises(UsageError, match="it is cut off"):
        molgauge.run(filed, "d/001.pts")


def test_using_keeps_units_and_limits_and_passes_no_nonsense(folder, capsys):
    folder.fill(5)
    body = "assert xyz.max() < 1\nif xyz[0, 0] == 0.1: os.abort()\nif xyz[0, 0] == 0.2: return [np.nan, 1]"
    using = Implementation("mine", folder.project.kernel(body), length_unit="nm", limits={"xyz": (0, 3)})
    assert folder.rows("d", using=using, per="total", jobs=1) == (1, folder.totals([0, 3]))
    assert [line for line in capsys.readouterr().err.splitlines() if "error" in line] == [
        "error: d/001.pts: mine crashed: Aborted (signal 6)",
        "error: d/002.pts: mine returned nan at [0]",
        "error: d/004.pts: mine is not for it: it is outside its limits on xyz",
    ]
    with pytest.raises(UsageError, match="there is no file"):
        folder.rows("d", using="absent.py:f", jobs=1)


def test_the_command_offers_the_methods_own_options(folder):
    folder.fill(1)
    text = " ".join(folder.project.run("run", "filed", "--help").stdout.split())
    assert "--factor K Multiply by this. Default: 1.0." in text
    assert "--signed / --no-signed" in text
    result = folder.project.run("run", "filed", "--tag", "a", "d", "--tag", "b", "--factor", "2", "--format", "csv")
    assert (result.returncode, result.stdout) == (
        0,
        "file,point,tag,length\nd/000.pts,0,a+b,0.0\nd/000.pts,1,a+b,2.0\n",
    )


@pytest.mark.slow
def test_a_closed_pipe_is_quiet(folder):
    folder.fill(30)
    with folder.project.start("run", "filed", "d", "--repeat", "500", "--jobs", "1") as process:
        process.stdout.readline()
        process.stdout.close()
        assert all("read 6 words" in line or "files" in line for line in process.stderr)
    assert process.returncode == 128 + signal.SIGPIPE
    assert not Path(".molgauge").exists()


def test_a_built_in_run_starts_without_the_slow_imports():
    code = "import sys, molgauge.cli.rows; print(*sys.modules)"
    environment = os.environ | {"PYTHONPATH": str(Path(molgauge.__file__).parents[1])}
    loaded = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True)
    slow = {"pandas", "scipy", "pytest", "rich", "numba", "molgauge.declare.method", "molgauge.engine.worker"}
    assert not slow & set(loaded.stdout.split())


def test_one_slow_file_shows_its_progress(folder, monkeypatch, capsys):
    folder.fill(1)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    folder.rows("d", repeat=3)
    lines = [line for line in capsys.readouterr().err.splitlines() if "rows" in line]
    assert lines == [f"[ ...] {rows} rows of d/000.pts" for rows in (2, 4, 6)]

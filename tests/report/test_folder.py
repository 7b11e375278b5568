"""What a report leaves on disk, and what it does with bad input."""

import json
from dataclasses import replace

import matplotlib
import pytest

from molgauge.declare.errors import UsageError
from molgauge.declare.record import Record
from molgauge.report.pages import folder, load_records, write_report
from tests.report import samples

DRAWN = samples.study(figures=[samples.figure(samples.panel(samples.series("points", [1, 2], [3, 4], "a")))])


def contents(out):
    return {str(path.relative_to(out)): path.read_bytes() for path in out.rglob("*") if path.is_file()}


def test_one_record_is_stored_as_it_is(tmp_path):
    write_report([DRAWN], tmp_path)
    assert Record.load(tmp_path / "record.json") == DRAWN
    tables = {f"tables/walks-{name}.{suffix}" for name in ("claims", "errors") for suffix in ("csv", "tex")}
    assert set(contents(tmp_path)) == {"index.html", "report.md", "record.json", "figures/walks-sizes.svg", *tables}


def test_same_records_give_the_same_bytes_whatever_matplotlib_is_set_to(tmp_path):
    write_report([DRAWN, samples.check()], tmp_path / "first")
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "red"}):
        write_report(load_records(tmp_path / "first"), tmp_path / "second")
        assert matplotlib.rcParams["axes.facecolor"] == "red"
    assert contents(tmp_path / "first") == contents(tmp_path / "second")


def test_record_in_the_folder_survives_being_joined_by_another(tmp_path):
    samples.check().save(tmp_path / "record.json")
    write_report([*load_records(tmp_path / "record.json"), samples.study()], tmp_path)
    assert load_records(tmp_path / "record.json") == [samples.check(), samples.study()]


def test_new_report_removes_the_old_ones_files_and_no_others(tmp_path):
    quoted = "[CSV](tables/mine.csv)"
    write_report([DRAWN, samples.study(status="broken", reason=quoted, findings=[quoted])], tmp_path)
    (tmp_path / "tables/mine.csv").write_text("mine")
    write_report([samples.check()], tmp_path)
    assert [name for name in contents(tmp_path) if "/" in name and "toy" not in name] == ["tables/mine.csv"]


@pytest.mark.parametrize("name", ["index.html", "report.md", "record.json", "tables/walks-claims.csv"])
def test_a_file_that_molgauge_did_not_write_is_not_replaced(tmp_path, name):
    (tmp_path / "tables").mkdir()
    (tmp_path / name).write_text("{}")
    with pytest.raises(UsageError, match=f"did not write: .*{name}"):
        write_report([samples.study()], tmp_path)
    assert contents(tmp_path) == {name: b"{}"}


def test_a_replaced_record_is_kept_unless_the_new_report_holds_it(tmp_path):
    study, check = samples.study(), samples.check()
    kept = [write_report(records, tmp_path) for records in ([study], [study], [check], [check, study], [study])]
    assert [path and path.name for path in kept] == [None, None, "earlier-record.json", None, "earlier-record-2.json"]
    assert (load_records(kept[2]), load_records(kept[4])) == ([study], [check, study])


def test_full_disk_leaves_the_old_report_whole(tmp_path, monkeypatch):
    def full(path, text):
        raise OSError("No space left on device")

    write_report([samples.check()], tmp_path)
    before = contents(tmp_path)
    monkeypatch.setattr(folder, "write_atomically", full)
    with pytest.raises(UsageError, match="No space left"):
        write_report([samples.study()], tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (replace(samples.check(), provenance={}), "it lacks"),
        (replace(samples.check(), kind="poem"), "'poem' is not a kind of record"),
        (replace(samples.check(), implementations=[]), "holds no results"),
        (samples.study(claims=[samples.claim("c", 1, 1, "fine")]), "'fine' is not a verdict"),
        (samples.study(tables=[samples.table(["a"], [[1, 2]])]), "a row of the table errors"),
        (samples.study(figures=[samples.figure(samples.panel(samples.series("pie", [], [])))]), "'pie' is not"),
        (samples.study(figures=[samples.figure(samples.panel(samples.series("line", [1], [])))]), "differ in length"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_record_writes_nothing(tmp_path, record, cause):
    with pytest.raises(UsageError, match=f"damaged: .*{cause}"):
        write_report([samples.study(), record], tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ([1], "is not a molgauge record"),
        ({"format": "molgauge-records", "version": 2}, "has record version 2"),
        ({"format": "molgauge-records", "version": 1}, "it lacks 'records'"),
    ],
)
def test_wrong_file_is_refused_with_the_cause(tmp_path, document, cause):
    (tmp_path / "a.json").write_text(json.dumps(document))
    with pytest.raises(UsageError, match=cause):
        load_records(tmp_path / "a.json")

"""Records that each format version wrote. They are never rewritten: every later molgauge must open them."""

from pathlib import Path

import pytest

import molgauge

STORED = sorted(Path(__file__).parent.glob("version-*/*.json"))


def test_every_stored_record_is_shown_and_reported(tmp_path):
    records = [molgauge.Record.load(path) for path in STORED]
    assert {record.kind for record in records} == {"check", "bench", "study", "compare", "history"}
    for record in records:
        assert len(record.to_frame())
        assert ("FAILED" in molgauge.summary(record)) == (record.kind == "check")
    molgauge.write_report(records, tmp_path)
    assert "R doubles" in (tmp_path / "report.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("path", [path for path in STORED if "failure" in path.name], ids=lambda path: path.stem)
def test_stored_failure_replays(path):
    assert molgauge.replay(path).exit_status == 1

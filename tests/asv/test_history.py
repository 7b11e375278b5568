"""The tables across commits, from small made-up results in asv's format."""

import csv
import json
import math
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import molgauge
from molgauge.asv.history import histories
from molgauge.asv.session import REASONS
from molgauge.asv.tracked import Tracked
from molgauge.cli import app
from molgauge.engine.revisions.git import git

CPU = Tracked("ratio", "sasa", "cpu", "proteins-609")
GPU = replace(CPU, subject="cuda")
CELL = Tracked("cell", "chain-size", "errors", "network", "longer", "error")
COLUMNS = ["result", "params", "version", "started_at", "duration", "stats_ci_99_a", "stats_ci_99_b"]
STARTED = 1_700_000_000


def commit(position):
    return f"{position:x}" * 40


def store(folder, values, machine="box", commits=None, declared=None):
    """Write a list of values for each benchmark: a number, (number, low, high), NaN, None, or ... if it was not run."""
    (folder / machine).mkdir(parents=True, exist_ok=True)
    about = {"machine": machine, "cpu": "a CPU", "num_cpu": "4", "os": "Linux", "python": "3.11"}
    (folder / machine / "machine.json").write_text(json.dumps(about))
    (folder / "benchmarks.json").write_text(json.dumps({each.name: {} for each in declared or values}))
    for position, row in enumerate(zip(*values.values(), strict=True)):
        results = {}
        for tracked, value in zip(values, row, strict=True):
            if value is not ...:
                value, *ends = value if isinstance(value, tuple) else (value,)
                stored = None if value is None else [value]
                results[tracked.name] = [stored, [], tracked.version, STARTED * 1000, 2.0, *([end] for end in ends)]
        name = commits[position] if commits else commit(position)
        run = {"commit_hash": name, "env_name": "env", "date": 1000 * position, "params": about, "version": 2}
        (folder / machine / f"{name[:8]}-env.json").write_text(
            json.dumps(run | {"result_columns": COLUMNS, "results": results})
        )
    return folder


def changes(folder):
    (record,) = histories(folder)
    return list(record.to_frame()["change"])


def rows(file):
    with file.open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def test_report_gives_speed_ups_errors_and_the_commits_where_they_changed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    values = {CPU: [0.01, 0.005, 0.005], GPU: [0.001, 0.001, math.nan], CELL: [53.8, 53.8, 60.0]}
    notes = [(STARTED - 500, "from another day"), (STARTED + 1, "the GPU is gone")]
    lines = [json.dumps({"commit": commit(2), "version": GPU.version, "at": at, "reason": why}) for at, why in notes]
    (store(tmp_path / "results", values) / REASONS).write_text("\n".join([*lines, '{"cut sh']))

    assert CliRunner().invoke(app, ["report", "results"]).exit_code == 0
    tables = tmp_path / "report" / "tables"
    speed_ups = rows(tables / "history-speed-up-of-sasa-over-its-reference.csv")
    assert [row["cpu, proteins-609"] for row in speed_ups] == ["100.0", "200.0", "200.0"]
    assert [row["cuda, proteins-609"] for row in speed_ups] == ["1000.0", "1000.0", ""]
    (errors,) = tables.glob("history-errors-in-the-study-*.csv")
    assert [row["network, longer"] for row in rows(errors)] == ["53.8", "53.8", "60.0"]
    keys = "commit", "Of", "before", "after", "change", "reason"
    assert [tuple(row[key] for key in keys) for row in rows(tables / "history-changes.csv")] == [
        (commit(1), "sasa: cpu, proteins-609", "100.0", "200.0", "better", ""),
        (commit(2), "sasa: cuda, proteins-609", "1000.0", "", "no longer measured", "the GPU is gone"),
        (commit(2), "chain-size (table errors): network, longer", "53.8", "60.0", "worse", ""),
    ]

    record = molgauge.Record.load("report/record.json")
    assert (record.exit_status, repr(record)) == (0, "<Record of a history: 3 commits on box>")
    assert all(part in molgauge.summary(record) for part in ("200×", "no longer measured", "the GPU is gone"))
    assert CliRunner().invoke(app, ["report", "report", "--out", "again"]).exit_code == 0
    assert (tmp_path / "again/report.md").read_bytes() == (tmp_path / "report/report.md").read_bytes()


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1.0, 1.04, 1.08, 1.12, 1.13], ["", "", "", "worse", ""]),
        ([(1.0, 0.8, 1.3), (1.2, 1.1, 1.4), (1.0, 0.9, 1.1), (1.5, 1.4, 1.6)], ["", "", "", "worse"]),
        ([(2.0, 1.9, 2.1), (2.0, 1.9, 2.1), (1.0, 0.9, 2.0), (1.0, 0.9, 1.1)], ["", "", "better", ""]),
        ([(1.0, -math.inf, math.inf), (3.0, -math.inf, math.inf)], ["", ""]),
        ([1.0, math.nan, math.nan, 1.0], ["", "stopped", "", "resumed"]),
        ([1.0, None, None, 2.0], ["", "failed", "", "worse"]),
        ([math.nan, 1.0, ..., 1.0, ...], [""] * 5),
    ],
    ids=["drift", "noise", "proven later", "one sample", "lost", "failure", "new, and not selected"],
)
def test_what_counts_as_a_change(tmp_path, values, expected):
    other = replace(CPU, owner="z")
    assert changes(store(tmp_path, {CPU: values, other: [1.0] * len(values)}))[: len(values)] == expected


def test_number_that_is_no_longer_declared_has_stopped(tmp_path):
    folder = store(tmp_path, {CPU: [1.0, 1.0, 1.0], GPU: [1.0, ..., ...]}, declared=[CPU])
    assert changes(folder)[3:] == ["", "stopped", ""]


def test_results_on_another_input_are_not_compared(tmp_path):
    folder = store(tmp_path, {CPU: [1.0, ...], replace(CPU, fingerprint="new"): [..., 2.0]})
    assert changes(folder) == ["", "redefined"]


def test_machines_are_kept_apart(tmp_path):
    store(store(tmp_path, {CPU: [1.0]}), {CPU: [2.0, 2.0]}, machine="other")
    assert [len(record.settings["commits"]) for record in histories(tmp_path)] == [1, 2]
    assert [record.settings["machine"] for record in histories(tmp_path / "other")] == ["other"]


def test_commits_go_by_ancestry_and_the_configuration_leads_to_them(repository, monkeypatch):
    repository.add_suites()
    hashes = [repository.commit(subject) for subject in ("first <b>", "second")]
    store(repository.folder / ".asv/results", {CELL: [2.0, 1.0]}, commits=hashes[::-1])
    monkeypatch.chdir(repository.folder.parent)
    assert CliRunner().invoke(app, ["report", "repository/asv.conf.json"]).exit_code == 0
    record = molgauge.Record.load("report/record.json")
    assert [each["subject"] for each in record.settings["commits"]] == ["first <b>", "second"]
    assert list(record.to_frame()["change"]) == ["", "worse"]
    assert git(repository.folder, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "cannot be read as asv's results"),
        ('{"version": 1}', "asv update"),
        ('{"version": 2}', "is damaged: KeyError"),
        (None, "holds no results of molgauge's suites"),
    ],
)
def test_bad_results_name_the_cause(tmp_path, text, cause):
    (file,) = store(tmp_path, {CPU: [1.0]}).glob("box/0*.json")
    file.write_text(file.read_text().replace("molgauge", "theirs") if text is None else text)
    with pytest.raises(molgauge.UsageError, match=cause):
        histories(tmp_path)

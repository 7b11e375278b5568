import hashlib
import json
import math

import numpy as np
import pandas as pd
import pytest

import molgauge
from molgauge import Claim, DataSet, Figure, NotTestable, Package, Panel, Record, Series, Study, Table, UsageError
from molgauge.engine.conduct import Conduct

CLAIM = Claim("c", published=1, measure=lambda tables: 1, within=0)


class Memory(dict):
    save, load = dict.__setitem__, dict.get


def conducted(study, scale="full", data=None, store=None):
    """Run a study in this process."""
    return Conduct(study, scale, 3, data, lambda activity, done: None, Memory() if store is None else store).results()


def verdicts(entry):
    return [claim["verdict"].split(" at ")[0] for claim in entry["claims"]]


def test_repeats_give_each_claim_an_interval_and_resume():
    calls = []

    def experiment(scale, seed, data, run):
        calls.append(seed)
        return run.step("draw", lambda: np.random.default_rng(seed).normal())

    study, store = Study("s", experiment, [Claim("c", published=50, measure=float, within=1)], repeats=5), Memory()
    entry = conducted(study, store=store)
    draws = [np.random.default_rng(seed).normal() for seed in entry["seeds"]]
    (claim,) = entry["claims"]
    assert (len(set(draws)), entry["resumed"]) == (5, 0)
    assert (claim["measured"], claim["interval"]) == (np.median(draws), (min(draws), max(draws)))
    assert claim["verdict"] == "not reproduced"
    calls.clear()
    assert (conducted(study, store=store)["claims"], calls) == ([claim], [3])


def test_a_departure_protects_the_authors_even_from_a_resumed_step():
    def experiment(scale, seed, data, run):
        run.step("train", lambda: run.departs("training was cut short"))

    study, store = Study("s", experiment, [Claim("c", published=2, measure=lambda tables: 1, within=0)]), Memory()
    for resumed in 0, 1:
        entry = conducted(study, store=store)
        assert (verdicts(entry), entry["resumed"]) == (["inconclusive"], resumed)
        assert "training was cut short" in entry["claims"][0]["reason"]


@pytest.mark.parametrize(
    ("paper_scale", "expected"),
    [("quick", ["reproduced"] * 2), ("full", ["supported", "reproduced"]), (None, ["supported"] * 2)],
)
def test_scale(paper_scale, expected):
    study = Study("s", lambda scale, seed, data: {}, [CLAIM], paper_scale=paper_scale)
    assert [verdicts(conducted(study, scale))[0] for scale in ("quick", "full")] == expected


def test_what_is_missing_is_not_testable_and_says_how_to_get_it(tmp_path):
    def lacking(tables):
        raise NotTestable("Ask the authors.")

    claims = [
        CLAIM,
        Claim("c", measure=len, at_most=1, needs=[Package("no_such.module", "no-such")]),
        Claim("c", measure=len, at_most=1, needs=[DataSet("a.csv", "see the archive")]),
        Claim("c", measure=lacking, at_most=1),
        Claim("c", published="much faster", untestable="No figure is given."),
    ]
    study = Study("s", lambda scale, seed, data: {}, claims, figures=[lacking], findings=[lacking])
    entry = conducted(study, data=tmp_path)
    assert verdicts(entry) == ["reproduced", *["not testable"] * 4]
    hints = ["pip install no-such", "see the archive", "Ask the authors.", "No figure is given."]
    assert all(hint in claim["reason"] for hint, claim in zip(hints, entry["claims"][1:], strict=True))
    unrun = Study("s", lambda scale, seed, data: 1 / 0, [CLAIM], needs=[DataSet("a.csv", "see the archive")])
    assert "--data" in conducted(unrun)["claims"][0]["reason"]


def test_tables_and_figures_become_data():
    results = {
        "frame": pd.DataFrame({"error": [1 / 3]}, index=pd.Index(["linear"], name="model")),
        "rows": [{"n": np.int64(8)}],
        "columns": {"n": [1, 2]},
        "curve": np.arange(5000.0),
        "fit": {"slope": 0.5},
    }

    def long_curve(tables):
        return Figure("Curve", [Panel([Series("line", tables["curve"], tables["curve"])])])

    entry = conducted(Study("s", lambda scale, seed, data: results, [CLAIM], figures=[long_curve]))
    shown = {table["name"]: (table["columns"], table["rows"]) for table in entry["tables"]}
    assert shown == {
        "frame": (["model", "error"], [["linear", 1 / 3]]),
        "rows": (["n"], [[8]]),
        "columns": (["n"], [[1], [2]]),
    }
    (figure,) = entry["figures"]
    x = figure["panels"][0]["series"][0]["x"]
    assert (figure["name"], len(x), x[0], x[-1]) == ("long-curve", 1000, 0, 4999)
    chosen = Study("s", lambda scale, seed, data: results, [CLAIM], tables={"frame": Table("Errors", decimals=2)})
    assert [table["rows"] for table in conducted(chosen)["tables"]] == [[["linear", 1 / 3]]]


def test_steps_side_by_side_cannot_share_a_name_but_nested_ones_can():
    with pytest.raises(UsageError, match="two steps are named 'fit'"):
        conducted(Study("s", lambda scale, seed, data, run: [run.step("fit", int) for _ in range(2)], [CLAIM]))

    def nested(scale, seed, data, run):
        return run.step("outer", lambda: run.step("fit", lambda: 1)) + run.step("fit", lambda: 10)

    study, store = Study("s", nested, [Claim("c", published=11, measure=float, within=0)]), Memory()
    assert [conducted(study, store=store)["claims"][0]["measured"] for _ in range(2)] == [11, 11]


@pytest.mark.parametrize("repeats", [1, 3])
def test_a_part_that_breaks_costs_only_itself(repeats):
    def typo(tables):
        return tables["zz"]

    study = Study(
        "s",
        lambda scale, seed, data: {"t": [{"n": 1}], "left out": None},
        [CLAIM, Claim("typo", measure=typo, at_most=1), Claim("text", measure=str, at_most=1)],
        tables={name: Table(name) for name in ("tt", "t", "left out")},
        figures=[typo, lambda tables: Figure("F", [])],
        findings=[lambda tables: "Fine.", typo],
        repeats=repeats,
    )
    entry = conducted(study)
    assert (entry["status"], verdicts(entry)) == ("broken", ["reproduced", "not testable", "not testable"])
    assert [len(entry[key]) for key in ("tables", "figures", "findings")] == [1, 1, 1]
    measures = ["the measure of 'typo'", "the measure of 'text'"]
    assert entry["broken_parts"] == [*measures, "finding 2 (typo)", "the table tt", "figure 1 (typo)"]
    assert "KeyError: 'zz'" in entry["reason"]


def test_a_lone_miss_is_tried_on_further_seeds():
    def judged(experiment, published, **terms):
        claim = Claim("c", published=published, measure=float, within=1e-4, **terms)
        entry = conducted(Study("s", lambda scale, seed, data: experiment(seed), [claim]))
        return verdicts(entry)[0], entry["claims"][0]["interval"] is not None, len(entry["seeds"])

    def draw(seed):
        return np.random.default_rng(seed).normal(10, 0.1)

    assert judged(draw, 10) == ("supported", True, 10)
    assert judged(draw, 20) == ("not reproduced", True, 10)
    assert judged(lambda seed: 1, 2) == ("not reproduced", False, 5)
    assert judged(lambda seed: 1, 2, chance=False) == ("not reproduced", False, 1)
    assert judged(lambda seed: 1, 1) == ("reproduced", False, 1)
    assert judged({3: 1}.__getitem__, 2)[0] == "inconclusive"


def test_out_is_checked_first_and_a_record_outlives_its_report(project):
    project.write("site/index.html", "mine")
    with pytest.raises(UsageError, match=r"did not write: site/index\.html"):
        molgauge.reproduce("no_such.module:study", out="site")
    project.write("out/tables/s-claims.csv", "mine")
    project.write(".molgauge/unreported.json", "earlier")
    with pytest.raises(UsageError, match=r"s-claims\.csv"):
        molgauge.reproduce(Study("s", lambda scale, seed, data: {}, [CLAIM]), out="out")
    assert Record.load(".molgauge/unreported-2.json").passed


def test_stale_data_variable_stops_only_the_claims_that_need_data(project, monkeypatch):
    monkeypatch.setenv("MOLGAUGE_DATA", "nowhere")
    needs = [[], [DataSet("table.csv", "write it")]]
    claims = [Claim(f"needs {len(each)}", published=1, measure=float, within=0, needs=each) for each in needs]
    record = molgauge.reproduce(Study("s", lambda scale, seed, data: 1, claims), scale="full")
    assert record.to_frame()["verdict"].tolist() == ["reproduced", "not testable"]


def test_study_in_memory_with_data_from_the_environment(project, monkeypatch):
    for name, text in {"declared.txt": "1", "read.txt": "2.5", "unused.txt": "3"}.items():
        project.write(f"data/{name}", text)
    monkeypatch.setenv("MOLGAUGE_DATA", str(project.folder / "data"))
    claims = [
        Claim("read", published=2.5, measure=float, within=0, needs=[DataSet("declared.txt", "write it")]),
        Claim("nan", measure=lambda value: math.nan, at_most=1),
    ]
    study = Study("s", lambda scale, seed, data: (data / "read.txt").read_text(), claims)
    record = molgauge.reproduce(study, scale="full")
    assert record.studies[0]["data"] == [
        {"name": "declared.txt", "sha256": hashlib.sha256(b"1").hexdigest()},
        {"name": "read.txt", "sha256": hashlib.sha256(b"2.5").hexdigest()},
    ]
    record.save("record.json")
    assert (record.passed, Record.load("record.json")) == (True, record)
    frame = record.to_frame()
    assert list(frame.verdict) == ["reproduced", "inconclusive at this scale or on these data"]
    np.testing.assert_array_equal(frame.measured, [2.5, math.nan])


@pytest.mark.parametrize(
    ("studies", "options", "message"),
    [
        (["chain-sise"], {}, "Did you mean 'chain-size'"),
        (["mine.py"], {}, "mine.py:NAME"),
        ([len], {}, "a study is a name"),
        ([], {"scale": "huge"}, "quick, full"),
        ([], {"seed": -1}, "from 0 up"),
        ([], {"budget": 0}, "seconds above 0"),
        ([], {"budget": math.nan}, "seconds above 0"),
        ([], {"data": "nowhere"}, "no data folder"),
        (["no_such.module:study"], {}, "no module no_such"),
        (["molgauge.catalog.chain.study:chain"], {}, "unknown study in .* Choose from: chain_size$"),
        (["math:sqrt"], {}, "not a molgauge.Study"),
    ],
)
def test_wrong_calls(project, studies, options, message):
    with pytest.raises(UsageError, match=message):
        molgauge.reproduce(*studies, **options)


def test_the_budget_is_shared_among_the_repeats_and_recorded(project):
    claim = Claim("c", published=30, measure=float, within=0)
    study = Study("s", lambda scale, seed, data, run: run.budget or 0, [claim], repeats=2)
    record = molgauge.reproduce(study, budget=60.0)
    assert record.studies[0]["claims"][0]["interval"] == [30, 30]
    assert (record.settings["budget"], "budget=60)" in record.settings["command"]) == (60, True)
    assert (study(), study(budget=5)) == (0, 5)


def test_other_records_are_stored_as_before(tmp_path):
    Record("check", {"name": "toy"}, {}, [], {}).save(tmp_path / "record.json")
    assert "studies" not in json.loads((tmp_path / "record.json").read_text())
    assert Record.load(tmp_path / "record.json").studies == []

import pandas as pd
import pytest

import molgauge
from molgauge.catalog.chain.study import chain_size, experiment, findings
from molgauge.engine.conduct import Conduct
from molgauge.report.studies import study_page

PRINTED = {
    "Size grows as the root of N: exponent": "0.5026",
    "Linear model's error in range": "16.571",
    "Scaling model's error in range": "0.143",
    "Linear model's error on longer chains": "72.159",
    "Scaling model's error on longer chains": "0.555",
    "Samples match the exact means: largest z": "1.978",
}


class Nowhere:
    def save(self, name, value):
        pass

    def load(self, name, default):
        return default


def measured(entry):
    return {claim["claim"]: claim["measured"] for claim in entry["claims"]}


def require_printed_digits(entry):
    found = measured(entry)
    assert {claim: f"{found[claim]:.{len(text.split('.')[1])}f}" for claim, text in PRINTED.items()} == PRINTED
    assert abs(found["Network's error in range"] - 1.331) <= 0.02
    assert abs(found["Network's error on longer chains"] - 53.823) <= 0.1
    assert {claim["verdict"] for claim in entry["claims"]} == {"reproduced"}


def test_printed_digits_tables_and_figures(monkeypatch):
    monkeypatch.setitem(experiment.SEEDS, "quick", 2)
    entry = Conduct(chain_size, "quick", 505, None, lambda activity, done: None, Nowhere()).results()
    require_printed_digits(entry)
    errors, over_seeds, _ = entry["tables"]
    assert errors["columns"] == ["model", "in range", "longer"]
    printed = [[model, round(near, 3), round(far, 3)] for model, near, far in errors["rows"][::2]]
    assert printed == [["linear", 16.571, 72.159], ["scaling", 0.143, 0.555]]
    assert len(over_seeds["rows"]) == 18
    assert all(least <= median <= greatest for *_, median, least, greatest in over_seeds["rows"])
    assert len(entry["figures"]) == 7
    assert entry["figures"][-1]["panels"][0]["series"][0]["x"][-1] == 4096
    assert all("of 2 seeds" in finding for finding in entry["findings"])


@pytest.mark.parametrize(
    ("log", "standing"),
    [([1, 2], "Robust (2"), ([1, 9], "Depends on the seed (1"), ([9, float("nan")], "Never seen (0")],
)
def test_findings_follow_the_numbers(log, standing):
    errors = pd.DataFrame({experiment.LOG: log, "network": [10, 10]})
    assert findings.log_inputs_help({"errors by range": {"longer": errors}}).startswith(standing)


def test_claims_are_listed_without_a_run():
    assert "53.823%" in study_page(chain_size)


@pytest.mark.slow
def test_whole_study_on_the_authors_seed_and_on_another(project):
    (theirs,), (other,) = (molgauge.reproduce("chain-size", seed=seed).studies for seed in (None, 1))
    require_printed_digits(theirs)
    assert (theirs["seeds"][0], len({*theirs["seeds"], *other["seeds"]})) == (505, 40)
    assert all(measured(other)[claim] != measured(theirs)[claim] for claim in PRINTED)
    verdicts = {claim["claim"]: claim["verdict"] for claim in other["claims"]}
    assert "not reproduced" not in verdicts.values()
    assert "reproduced" not in [verdicts[claim] for claim in PRINTED]

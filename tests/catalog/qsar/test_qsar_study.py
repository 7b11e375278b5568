import re

import numpy as np
import pytest

from molgauge.api import registered
from molgauge.catalog.qsar.study import experiment, nist, qsar, selwood, simulations
from molgauge.catalog.qsar.study.curves import CURVES
from molgauge.engine.conduct import Conduct
from molgauge.engine.copying import pickled
from molgauge.formats.strd import read_problem
from molgauge.tools.qsar.run.compounds import last_column_explained
from tests.catalog.chain.test_chain_size_study import Nowhere
from tests.data import data_file


def conducted(monkeypatch, data):
    monkeypatch.setitem(experiment.SIZES, "quick", experiment.Size(200, 20, 3, True, 100, 1, 2))
    entry = Conduct(qsar, "quick", 0, data, lambda activity, done: None, Nowhere()).results()
    assert (entry["status"], entry["broken_parts"]) == ("done", [])
    return entry


def test_simulated_chance_follows_the_beta_distribution():
    found = simulations.chance(np.random.default_rng(0), 400)
    share = found["exact, %"] / 100
    assert (np.abs(found["good fits, %"] / 100 - share) < 4 * np.sqrt(share * (1 - share) / 400) + 0.005).all()
    assert found["mean R²"].to_numpy() == pytest.approx(found.m / (found.n - 1), abs=0.04)


def test_a_coefficients_error_grows_as_the_root_of_the_inflation_factor():
    found = simulations.collinearity(np.random.default_rng(0), 20)
    explained = [*np.square(simulations.CORRELATIONS), 4 * found["largest r"].iloc[-1] ** 2]
    assert found["times that without correlation"].to_numpy() == pytest.approx((1 - np.array(explained)) ** -0.5)


@pytest.mark.parametrize("name", CURVES)
def test_each_curve_gives_the_certified_sum_of_squares(name):
    path = data_file(f"qsar/nist_nonlinear/{name}.dat")
    problem, certified = read_problem(path), float(re.search(r"Sum of Squares: +(\S+)", path.read_text())[1])
    assert nist.objective_of(problem)(problem.certified) == pytest.approx(certified, rel=1e-8, abs=1e-20)


@pytest.mark.slow
def test_without_data_the_claims_say_how_to_get_them(monkeypatch):
    pytest.importorskip("rdkit"), pytest.importorskip("sklearn")
    entry = conducted(monkeypatch, None)
    untested = [claim["reason"] for claim in entry["claims"] if claim["verdict"] == "not testable"]
    assert (len(untested), all("To get it" in reason for reason in untested)) == (6, True)
    assert [table["name"] for table in entry["tables"]] == ["chance", "chance-selected", "collinearity", "activities"]


@pytest.mark.slow
def test_with_data_every_claim_is_measured(monkeypatch):
    pytest.importorskip("rdkit"), pytest.importorskip("sklearn")
    entry = conducted(monkeypatch, data_file("qsar/selwood.csv").parents[1])
    assert [claim["claim"] for claim in entry["claims"] if claim["measured"] is None] == []
    assert (len(entry["tables"]), len(entry["figures"]), len(entry["findings"])) == (8, 3, 6)


@pytest.mark.slow
def test_forward_selection_misses_selwoods_best_three():
    three = selwood.selection(last_column_explained(data_file("qsar/selwood.csv")), 3).iloc[-1]
    assert (three["best subset"], three["forward R"] < three["best R"]) == ("MOFI_Y, LOGP, SUM_F", True)


@pytest.mark.parametrize("method", ["ols", "pls", "pcr", "best-subset", "bilinear", "regressor"])
def test_a_table_becomes_each_methods_arguments(method, tmp_path):
    x = np.random.default_rng(0).normal(size=(9, 3))
    rows = "".join(f"{logp},{sigma},{y},{number}\n" for number, (logp, sigma, y) in enumerate(x))
    (tmp_path / "t.csv").write_text(f"logP,sigma,act,ID\n{rows}")
    declared = registered(method)[1]
    args = declared.files.arguments(tmp_path / "t.csv")
    assert (args[0].tolist(), args[1].tolist()) == (
        (x[:, 0] if method == "bilinear" else x[:, :2]).tolist(),
        x[:, 2].tolist(),
    )
    declared.reference(*args)
    assert pickled(declared, [])  # as for the workers of check --input

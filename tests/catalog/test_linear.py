"""The linear methods' declarations: their own implementations pass, and their planted answers are exact."""

import numpy as np
import pytest

import molgauge
from molgauge.catalog.qsar.linear import certified
from molgauge.catalog.qsar.linear.ols import ols
from molgauge.declare.results import MalformedError, copied
from molgauge.reference.qsar.ols import regression


@pytest.mark.slow
@pytest.mark.parametrize("method", ["ols", "pls", "pcr", "best-subset"])
@pytest.mark.parametrize("implementation", ["cpu", "reference"])
def test_our_implementations_keep_every_law(project, few_repeats, warm_worker, small_inputs, method, implementation):
    record = molgauge.check(method, implementation, seed=0)
    assert record.passed, molgauge.summary(record)


@pytest.mark.parametrize("float32", [False, True])
def test_the_reference_finds_the_planted_coefficients_exactly(float32):
    for x, y, exact in certified.problems(np.random.default_rng(0), float32):
        fit = regression(x, y)
        assert [fit.intercept, *fit.coef] == exact.tolist()


def test_a_fit_is_read_by_key_or_in_order():
    x, y = ols.example()
    fit = {"note": "text", "f": np.inf, "s": 5, "r": 4, "intercept": 3, "coef": [1, 2]}
    for result in fit, ([1, 2], 3, 4, 5, np.inf):
        assert ols.read(copied(result), x, y).tolist() == [1, 2, 3, 4, 5, 1e100]
    with pytest.raises(MalformedError, match="no numbers under s"):
        ols.read(copied(fit | {"s": "five"}), x, y)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "fault", "shown"),
    [("ols", "ols:intercept_not_counted", "3 rows, shrunk from 12"), ("best-subset", "best_subset:forward", "against")],
)
def test_failure_is_shrunk_shown_and_replayed(project, few_repeats, small_inputs, method, fault, shown):
    record = molgauge.check(method, f"tests.faults.qsar.linear.{fault}", seed=0)
    assert shown in molgauge.summary(record)
    record.save("record.json")
    assert molgauge.replay("record.json").exit_status == 1
    assert molgauge.replay("record.json", "reference").exit_status == 0

"""Our bilinear fits and regressors keep every law, and a failure is shrunk and replayed."""

import pytest

import molgauge
from molgauge.catalog.qsar.regressor import regressor

ESTIMATORS = [each.name for each in regressor.implementations if each.role == "tuned"]


@pytest.mark.parametrize(
    ("method", "name"),
    [
        ("bilinear", "cpu"),
        ("regressor", "reference"),
        pytest.param("bilinear", "reference", marks=pytest.mark.slow),
        pytest.param("bilinear", "scipy", marks=pytest.mark.slow),
        *(pytest.param("regressor", name, marks=pytest.mark.slow) for name in [*ESTIMATORS, "scikit-learn-svr"]),
    ],
)
def test_implementation_keeps_every_law(project, few_repeats, warm_worker, method, name):
    if method == "regressor" and name != "reference":
        pytest.importorskip("sklearn")
    record = molgauge.check(method, name, seed=0)
    assert record.passed, molgauge.summary(record)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "fault", "shown"),
    [("bilinear", "natural_logarithm", "the curve at logp"), ("regressor", "scaled_with_the_test_rows", "test row")],
)
def test_failure_is_shown_and_replayed(project, few_repeats, method, fault, shown):
    record = molgauge.check(method, f"tests.faults.qsar.models.{method}:{fault}", seed=0)
    assert shown in molgauge.summary(record)
    record.save("record.json")
    assert molgauge.replay("record.json").exit_status == 1
    assert molgauge.replay("record.json", "reference").exit_status == 0

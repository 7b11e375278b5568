import numpy as np
import pytest

from molgauge.implementations.qsar.cpu_bilinear import bilinear
from molgauge.reference.qsar import bilinear as reference


def residual_sum(fit, logp, y, others):
    left = y - others @ fit.pop("others") - reference.curve(logp, **fit)
    return left @ left


@pytest.mark.parametrize("rows", [7, 24, 25, 300])
@pytest.mark.parametrize("span", [0.05, 2, 12])
def test_finds_the_references_minimum(rows, span):
    rng = np.random.default_rng(rows)
    for strength, apart, further in (1, 0, 2), (0, 0, 0), (0, 4, 1):  # a curve; noise; a cluster and an outlier
        logp, others = rng.uniform(0, span, rows) + apart * (np.arange(rows) == 0) - 3, rng.normal(size=(rows, further))
        y = strength * reference.curve(logp, 1, 2, -logp[1], 0) + others.sum(axis=1) + rng.normal(0, 0.2, rows)
        ours, plain = (residual_sum(fit(logp, y, others), logp, y, others) for fit in (bilinear, reference.bilinear))
        assert ours == pytest.approx(plain, rel=1e-7)


@pytest.mark.parametrize("bend", [-1, 0.3, 3, 5.9, 7])
def test_recovers_the_parameters_with_the_bend_on_either_side(bend):
    logp, planted = np.linspace(0, 6, 40), {"a": 0.8, "b": 1.7, "log_beta": -bend, "c": 3}
    assert bilinear(logp, reference.curve(logp, **planted)) == pytest.approx(planted, abs=1e-8)


@pytest.mark.parametrize(
    ("logp", "others", "cause"),
    [
        ([1, 10, 100, 1e3, 1e4], None, "Is it P"),
        ([1, 1, 2, 3, 3], None, "4 different values of log P or more, not 3"),
        ([1, 2, np.nan, 4, 5], None, r"logp\[2\] is nan"),
        ([1, 2, 3, 4], None, "same shape"),
        ([1, 2, 3, 4, 5], [[2], [4], [6], [8], [10]], "linearly dependent"),
        ([1, 2, 3, 4, 5], np.eye(5, 2), "needs 6 rows"),
        ([1, 2, 3, 4, 5], [1, 0, 0, 1, 1], r"shape \(5, k\)"),
    ],
)
def test_bad_input_is_named(logp, others, cause):
    with pytest.raises(ValueError, match=cause):
        bilinear(logp, [1, 3, 4, 3, 2], others)

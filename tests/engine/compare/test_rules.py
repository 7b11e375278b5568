import numpy as np
import pytest
from scipy import stats

from molgauge import Accuracy, Implementation
from molgauge.catalog.surface.sasa import sasa
from molgauge.engine.compare.intervals import TRIMMED, speed_verdict, trimmed_interval
from molgauge.engine.compare.pairing import USUAL_LAUNCHES
from molgauge.engine.compare.promises import retreats

POINTS = Accuracy("points", 960)


def test_interval_is_scipys():
    values = np.random.default_rng(0).standard_t(3, 40)
    expected = stats.mstats.trimmed_mean_ci(values, (TRIMMED, TRIMMED), alpha=0.05)
    assert trimmed_interval(values.tolist(), 0.05)[1:] == pytest.approx(expected)


def outcomes(slowdown, scatter, trials=300):
    """Sample as the timing does, on two inputs, with launches that scatter by so much and have heavy tails."""
    rng = np.random.default_rng(0)
    for _ in range(trials):
        verdicts = []
        for launches in np.log1p(slowdown) + scatter * rng.standard_t(4, (2, 25)):
            looks = (speed_verdict(launches[:count], 0.05, 2) for count in range(USUAL_LAUNCHES, 26))
            verdicts.append(next((look for look in looks if look != "undecided"), "undecided"))
        yield "slower" in verdicts


@pytest.mark.parametrize("scatter", [0.01, 0.05, pytest.param(0.5, marks=pytest.mark.slow)])
def test_unchanged_code_is_seldom_blamed_at_any_noise(scatter):
    assert np.mean(list(outcomes(0.0, scatter))) <= 0.01


def test_twice_the_threshold_is_caught_in_ordinary_noise():
    assert np.mean(list(outcomes(0.1, 0.03))) >= 0.99


@pytest.mark.parametrize(
    ("base", "head", "kinds"),
    [
        ({"accuracy": POINTS}, {"accuracy": Accuracy("points", 100)}, ["accuracy"]),
        ({"accuracy": POINTS}, {"accuracy": Accuracy("points", 2000)}, []),
        ({"accuracy": POINTS}, {"accuracy": Accuracy("slices", 2000)}, ["accuracy"]),
        ({"accuracy": POINTS}, {}, []),
        ({"accuracy": POINTS}, {"accuracy": Accuracy(float32=True)}, ["accuracy"]),
        ({"accuracy": Accuracy("tolerance", 1)}, {"accuracy": Accuracy("tolerance", 2)}, ["accuracy"]),
        ({"accuracy": Accuracy("tolerance", 2)}, {"accuracy": Accuracy("tolerance", 1)}, []),
        ({"waive": {"scale": "old"}}, {"waive": {"scale": "reworded", "bounds": "new"}}, ["waive/bounds"]),
        ({}, {"limits": {"probe": 1.4}}, ["limits/probe"]),
        ({"limits": {"probe": 1.4}}, {"limits": {"probe": [1, 2]}}, []),
        ({"device": "cuda"}, {}, ["device"]),
    ],
)
def test_retreats(base, head, kinds):
    found = retreats(sasa, Implementation("mine", "a.py:f", **base), Implementation("mine", "a.py:f", **head))
    assert [kind for kind, _ in found] == kinds

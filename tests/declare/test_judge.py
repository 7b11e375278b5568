import numpy as np
import pytest

from molgauge import Accuracy
from molgauge.declare.judge import Judge, MeanError, Measurement


@pytest.mark.parametrize("judge", [Judge(Accuracy()), MeanError(Accuracy("tolerance", 1e9))])
@pytest.mark.parametrize("relation", ["equal", "at most", "at least"])
def test_nan_never_passes(judge, relation):
    assert judge.objection(Measurement((), np.ones(2), np.array([1, np.nan]), relation=relation))


@pytest.mark.parametrize(("relation", "accepted"), [("equal", [1]), ("at most", [0, 1]), ("at least", [1, 2])])
def test_relations(relation, accepted):
    measurements = [Measurement((), np.ones(1), np.full(1, value), relation=relation) for value in range(3)]
    assert [value for value in range(3) if not Judge(Accuracy()).objection(measurements[value])] == accepted

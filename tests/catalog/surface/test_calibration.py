"""The constants of the sampled classes, measured again from the plain methods."""

from functools import partial

import numpy as np
import pytest

from molgauge import Accuracy
from molgauge.catalog.space import turned
from molgauge.catalog.surface import ordinary
from molgauge.catalog.surface.sasa import sasa
from molgauge.declare.inputs import Domain
from molgauge.declare.judge import Measurement
from molgauge.reference.surface import lee_richards, shrake_rupley
from tests.sound.surface import bases

PLAIN = {"points": shrake_rupley.areas, "slices": lee_richards.areas}
COMPILED = {"points": partial(bases.points, point_set=shrake_rupley.golden_spiral), "slices": bases.slices}


def measurements(name, count, kind, rotations, compiled=None):
    """Many rotations need a `compiled` form of the plain method, which must give the same answer."""
    rng, plain = np.random.default_rng(0), partial(PLAIN[name], **{name: count})
    xyz, radii, probe = args = next(kind.draw(rng, Domain()))
    if compiled:
        np.testing.assert_allclose(compiled(*args), plain(*args), rtol=0, atol=1e-9)
    answers = [(compiled or plain)(turned(rng, xyz), radii, probe) for _ in range(rotations)]
    return sasa.judge(Accuracy(name, count)), [Measurement(args, sasa.truth(*args), answer) for answer in answers]


@pytest.mark.parametrize(
    ("name", "count", "least", "most"),
    [*(("points", n, 0.95, 1.08) for n in (20, 100, 960, 4000)), *(("slices", n, 0.75, 1.0) for n in (5, 20, 100))],
)
def test_typical_error_is_that_of_the_plain_method(name, count, least, most):
    judge, found = measurements(name, count, ordinary.protein, rotations=4)
    assert least < np.mean([judge.scatter_ratio(each)[0] for each in found]) < most
    assert max(np.max(each.discrepancy / judge.allowed(each)) for each in found) < 0.6


@pytest.mark.slow
@pytest.mark.parametrize(("name", "count"), [("points", 100), ("points", 960), ("slices", 20)])
@pytest.mark.parametrize("kind", [ordinary.grazing, ordinary.protein], ids=lambda kind: kind.name)
def test_limits_lie_five_standard_deviations_out(name, count, kind):
    judge, found = measurements(name, count, kind, rotations=120, compiled=COMPILED[name](count))
    ratios, counts = np.transpose([judge.scatter_ratio(each) for each in found])
    scores = [judge.bias_score(each)[0] for each in found]
    assert ratios.mean() + 5 * ratios.std() < judge.TOLERATED + judge.CHANCE / np.sqrt(counts[0])
    assert 5 * np.sqrt(np.mean(np.square(scores))) < judge.MOST_BIAS

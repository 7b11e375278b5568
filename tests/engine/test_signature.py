import functools

import pytest

import molgauge
from molgauge import UsageError
from molgauge.catalog.surface.sasa import sasa
from molgauge.engine.signature import Contract, require_fit

CONTRACT = Contract(sasa.synonyms, sasa.added_to)


@pytest.mark.parametrize(
    "function",
    [lambda crd, rads, r_solv: 0, lambda x, r, probe_radius=1.4, n=960: 0, lambda *args: 0, lambda a, b, c, /: 0],
)
def test_right_order_is_accepted_under_any_names(function):
    assert require_fit(function, "k.py:f", CONTRACT, {}) is None


@pytest.mark.parametrize(
    ("function", "call"),
    [
        (lambda radii, coords, probe: 0, "f(radii=radii, coords=xyz, probe=probe)"),
        (lambda xyz, radii: 0, "f(xyz=xyz, radii=radii + probe)"),
        (lambda xyz, radii, *, probe: 0, "f(xyz=xyz, radii=radii, probe=probe)"),
        (lambda xyz, radii, probe, n: 0, "f(xyz=xyz, radii=radii, probe=probe, n=...)"),
    ],
)
def test_wrapper(function, call):
    with pytest.raises(UsageError) as error:
        require_fit(function, "k.py:f", CONTRACT, {})
    assert str(error.value).endswith(f"    return {call}")


def test_decorator_does_not_hide_a_wrong_signature(project):
    def inner(xyz):
        return xyz

    (entry,) = molgauge.check("toy", functools.wraps(inner)(lambda *args: inner(*args))).implementations
    assert entry["verdict"] == "error"
    assert "It has no parameter for factor" in entry["reason"]

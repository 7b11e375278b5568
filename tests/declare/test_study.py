import math

import pytest

from molgauge import Claim, DataSet, Package, Series, Study, Table, UsageError

CLAIM = Claim("c", published=1, measure=len, within=0)


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"published": 1, "within": 1}, "needs measure"),
        ({"published": 1, "measure": len}, "what counts as agreement"),
        ({"published": "many", "measure": len, "within": 1}, "finite number"),
        ({"published": math.nan, "measure": len, "within": 1}, "finite number"),
        ({"published": 1, "measure": len, "within": math.inf}, "finite numbers"),
        ({"published": 1, "measure": len, "within": -1}, "from 0 up"),
        ({"published": 1, "measure": len, "within": 1, "at_most": 2}, "not both"),
        ({"measure": len, "at_least": 3, "at_most": 2}, "at_least above at_most"),
        ({"untestable": "No.", "needs": DataSet("a", "b")}, "takes needs="),
        ({"untestable": "No.", "needs": ["torch"]}, "takes needs="),
        ({"untestable": "No.", "regardless": True}, "regardless as text"),
        ({"untestable": "No.", "chance": "yes"}, "chance="),
    ],
)
def test_claim_must_say_how_it_is_judged(terms, message):
    with pytest.raises(UsageError, match=message):
        Claim("c", **terms)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"experiment": lambda: {}}, r"takes \(scale, seed, data\)"),
        ({"claims": []}, "needs claims"),
        ({"claims": CLAIM}, "needs claims"),
        ({"needs": ["torch"]}, "Package"),
        ({"paper_scale": "huge"}, "paper_scale"),
        ({"repeats": 0}, "repeats"),
        ({"repeats": "5"}, "repeats"),
        ({"seed": -1}, "seed="),
        ({"tables": ["t"]}, "tables="),
        ({"tables": {"t": "Title"}}, "tables="),
    ],
)
def test_study_is_checked_when_declared(change, message):
    with pytest.raises(UsageError, match=message):
        Study("s", **{"experiment": lambda scale, seed, data: {}, "claims": [CLAIM]} | change)


def test_tables_and_needs_are_checked_when_declared():
    for wrong in lambda: Table("T", 3), lambda: Table("T", decimals=-1), lambda: Package(math), lambda: DataSet("a", 1):
        with pytest.raises(UsageError):
            wrong()


def test_study_can_be_called_directly():
    study = Study("s", lambda scale, seed, data, run: (scale, run.step("a", lambda: run.seeds(3))), [CLAIM], seed=7)
    scale, seeds = study()
    assert (scale, seeds[0], len(set(seeds))) == ("quick", 7, 3)
    assert not set(seeds) & set(study(seed=8)[1])


def test_series_must_be_drawable():
    Series("histogram", [0, 1, 2], [5, 6])
    for kind, message in [("histogram", "shape"), ("path3d", "has z"), ("pie", "one of")]:
        with pytest.raises(ValueError, match=message):
            Series(kind, [0, 1], [5, 6])

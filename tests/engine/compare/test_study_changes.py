import pytest

STUDY = """
import numpy as np
from molgauge import Claim, Study, Table

def experiment(scale, seed, data):
    return {{"fit": {{"model": ["linear", "scaling"], "longer": [70.0, {error}]}}, "slope": {slope}}}

claims = [Claim("The slope is a half", published=0.5, measure=lambda got: got["slope"], within={within}, chance=False)]
study = Study("fit", experiment, claims, paper_scale="quick", seed=1, tables={{"fit": Table("Errors", errors=True)}})
"""
SOUND = {"error": 0.5, "slope": 0.5, "within": 0.01}


@pytest.fixture
def changed(repository):
    def compare(base=(), **head):
        repository.write("molgauge.toml", '[studies]\nfit = "study.py:study"\n')
        repository.write("study.py", STUDY.format(**SOUND | dict(base)))
        repository.commit()
        repository.write("study.py", STUDY.format(**SOUND | dict(base) | head))
        return repository.compare()

    return compare


def test_worse_extrapolation_fails(changed):
    done = changed(error=0.55)
    assert (done.returncode, done.changes) == (1, {"study/fit/errors": "failed"})
    assert "scaling, longer from 0.5 to 0.55" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("head", "kinds"),
    [
        ({"error": 0.4}, []),
        ({"error": "np.nan"}, ["errors"]),
        ({"slope": 0.6}, ["claims"]),
        ({"slope": 0.6, "within": 1}, ["terms"]),
        ({"slope": "1 / 0"}, ["stopped"]),
    ],
)
def test_other_changes(changed, head, kinds):
    done = changed(**head)
    assert (done.returncode, list(done.changes)) == (len(kinds), [f"study/fit/{kind}" for kind in kinds])


@pytest.mark.slow
def test_study_that_varies_is_run_again_before_it_is_blamed(changed):
    # HEAD's first run is its unlucky one.
    unlucky = "0.5 + 0.1 * ('/head/' in __file__) * (open('runs', 'a').write('.') == len(open('runs').read()))"
    assert changed(base={"error": unlucky}).returncode == 0

"""The check fails every fault and passes every sound implementation. `--seeds 20` tries each on 20 seeds."""

from functools import cache

import pytest

from molgauge import Accuracy, Implementation
from molgauge.catalog.surface import survey
from molgauge.catalog.surface.sasa import sasa
from molgauge.declare import defaults, generic
from molgauge.engine.candidate import Candidate
from molgauge.engine.examination import Examination
from tests.faults.surface.manifest import FAULTS
from tests.sound.surface.manifest import SOUND

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def first_violations(request):
    """Return a function that checks a subject on each seed. The reference's answers are kept between subjects."""

    def check(subject):
        implementation = Implementation(subject.target, subject.target, Accuracy.claimed(**subject.claim))
        with Candidate(sasa, implementation, defaults.TIMEOUT) as candidate:
            for seed in range(request.config.getoption("seeds")):
                found = Examination(candidate, seed).violations()
                yield seed, next((each for each in found if each.case.law is not generic.rejects_invalid), None)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(survey, "_survey", cache(survey._survey.__wrapped__))
        yield check


def named(subject):
    return subject.target.rpartition(".")[2]


@pytest.mark.parametrize("subject", FAULTS, ids=named)
def test_fault_is_caught(first_violations, subject):
    assert [seed for seed, violation in first_violations(subject) if violation is None] == []


@pytest.mark.parametrize("subject", SOUND, ids=named)
def test_sound_implementation_passes(first_violations, subject):
    failed = [(seed, each.case.law.name, each.case.kind) for seed, each in first_violations(subject) if each]
    assert failed == []

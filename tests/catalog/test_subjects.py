"""The check fails every fault and passes every sound implementation. `--seeds 20` tries each on 20 seeds."""

from copy import copy

import pytest

from molgauge import Accuracy, Implementation, catalog
from molgauge.declare import defaults, generic
from molgauge.engine.candidate import Candidate
from molgauge.engine.examination import Examination
from tests.faults.chain import manifest as chain_faults
from tests.faults.markov import manifest as markov_faults
from tests.faults.qsar.linear import manifest as linear_faults
from tests.faults.qsar.models import manifest as model_faults
from tests.faults.surface import manifest as surface_faults
from tests.faults.surface.frames import manifest as frames_faults
from tests.faults.surface.gradient import manifest as gradient_faults
from tests.faults.surface.residues import manifest as residue_faults
from tests.sound.chain import manifest as sound_chain
from tests.sound.markov import manifest as sound_markov
from tests.sound.qsar.linear import manifest as sound_linear
from tests.sound.qsar.models import manifest as sound_models
from tests.sound.surface import manifest as sound_surface
from tests.sound.surface.frames import manifest as sound_frames
from tests.sound.surface.gradient import manifest as sound_gradient
from tests.sound.surface.residues import manifest as sound_residues

pytestmark = pytest.mark.slow
SECONDS_OF_REPEATS = generic.SECONDS_OF_REPEATS


def with_first(method, law):
    """Put first the law that failed on the last seed, to save time. No law's inputs depend on the order."""
    reordered = copy(method)
    vars(reordered)["all_laws"] = {law.name: law} | method.all_laws
    return reordered


@pytest.fixture
def first_violations(request):
    """Return a function that checks a subject on each seed. Without `--seeds`, it takes shortcuts on seed 0."""
    seeds = request.config.getoption("seeds")
    for shortcut in () if seeds and not request.config.getoption("briefly") else ("warm_worker", "few_repeats"):
        request.getfixturevalue(shortcut)

    def check(method, subject):
        implementation = Implementation(subject.target, subject.target, Accuracy.claimed(**subject.claim))
        with Candidate(method, implementation, defaults.TIMEOUT) as candidate:
            for seed in range(seeds or 1):
                found = Examination(candidate, seed).violations()
                violation = next((each for each in found if each.case.law is not generic.rejects_invalid), None)
                yield seed, violation
                if violation:
                    candidate.method = with_first(method, violation.case.law)

    return check


def each_of(subjects):
    """Parametrise over the subjects of every method. A method with none is a KeyError."""
    cases = [
        pytest.param(method, subject, id=f"{method.name}-{subject.target.rpartition('.')[2]}")
        for method in catalog.methods()
        for subject in subjects[method.name]
    ]
    return pytest.mark.parametrize(("method", "subject"), cases)


@each_of(
    surface_faults.FAULTS
    | frames_faults.FAULTS
    | gradient_faults.FAULTS
    | residue_faults.FAULTS
    | chain_faults.FAULTS
    | markov_faults.FAULTS
    | linear_faults.FAULTS
    | model_faults.FAULTS
)
def test_fault_is_caught(first_violations, monkeypatch, method, subject):
    def missed(method):
        return [seed for seed, violation in first_violations(method, subject) if violation is None]

    seeds = missed(method)
    if seeds and generic.SECONDS_OF_REPEATS != SECONDS_OF_REPEATS:  # a race may need all the repeats of a real check
        monkeypatch.setattr(generic, "SECONDS_OF_REPEATS", SECONDS_OF_REPEATS)
        seeds = missed(with_first(method, generic.repeatable))
    assert seeds == []


@each_of(
    sound_surface.SOUND
    | sound_frames.SOUND
    | sound_gradient.SOUND
    | sound_residues.SOUND
    | sound_chain.SOUND
    | sound_markov.SOUND
    | sound_linear.SOUND
    | sound_models.SOUND
)
def test_sound_implementation_passes(first_violations, method, subject):
    failed = [(seed, each.case.law.name, each.case.kind) for seed, each in first_violations(method, subject) if each]
    assert failed == []

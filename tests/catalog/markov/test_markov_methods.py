import numpy as np
import pytest

from molgauge.catalog.markov import transition_laws
from molgauge.catalog.markov.transition_matrix import transition_matrix
from molgauge.declare.inputs import Domain
from molgauge.declare.judge import beyond
from molgauge.reference.markov.transition_matrix import transition_matrix as reference
from tests.catalog.test_methods import assert_passes
from tests.faults.markov.transition_matrix import lag_built_in, made_reversible
from tests.trajectory_files import drifting_water, write_xyz


@pytest.mark.slow
@pytest.mark.parametrize("method", ["transition-matrix", "forecast"])
def test_tuned_kernel_keeps_every_law(project, few_repeats, method):
    assert_passes(method, "cpu")


@pytest.mark.parametrize(
    ("law", "fault"),
    [(transition_laws.known_chain, made_reversible), (transition_laws.chapman_kolmogorov, lag_built_in)],
)
def test_statistical_law_catches_its_fault_without_the_reference(law, fault):
    rng = np.random.default_rng(0)
    (args,) = law.on[0].draw(rng, Domain())
    for function, fails in (fault, True), (reference, False):
        assert any(beyond(each, each.allowed) for each in law.measure(function, rng, *args)) == fails


def test_timed_answers_are_carried_back():
    args = transition_matrix.example()
    changed = transition_matrix.disguise(np.random.default_rng(3), Domain(), *args)
    assert not np.array_equal(changed.args[0], args[0])
    assert np.array_equal(changed.carry(reference(*changed.args)), reference(*args))


@pytest.mark.slow
def test_forecast_takes_a_trajectory_as_input(project, few_repeats, tmp_path):
    write_xyz(tmp_path / "a.xyz", "OHH", drifting_water(30))
    for target, status in ("reference", 0), ("tests.faults.markov.forecast:returns_displacements", 1):
        done = project.run("check", "forecast", target, "--input", "a.xyz", "--input-only")
        assert (done.returncode, "FAILED shift" in done.stdout) == (status, bool(status)), done.stdout + done.stderr

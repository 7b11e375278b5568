"""Each method's own implementations pass, and each form of argument survives being saved."""

import pytest

import molgauge
from molgauge.catalog.chain.split import split

FAULTS = "tests.faults.chain"


def assert_passes(method, implementation):
    record = molgauge.check(method, implementation, seed=0)
    assert record.passed, molgauge.summary(record)


@pytest.mark.parametrize("method", ["rg", "chain"])
def test_tuned_kernel_keeps_every_law(project, method):
    assert_passes(method, "cpu")


@pytest.mark.parametrize(
    "method", ["mlp-gradient", "split", *(pytest.param(name, marks=pytest.mark.slow) for name in ("rg", "chain"))]
)
def test_reference_keeps_every_law(project, few_repeats, method):
    assert_passes(method, "reference")


@pytest.mark.slow
def test_reference_of_sasa_keeps_every_law(project, few_repeats, small_inputs):
    """The sound subject `slow` takes it through the large inputs."""
    assert_passes("sasa", "reference")


@pytest.mark.parametrize(
    ("method", "fault", "shown"),
    [
        ("rg", "rg:about_the_centroid", "2 atoms, shrunk from 10"),
        pytest.param("chain", "chain:gaussian_bonds", "rng = numpy.random.default_rng(0)", marks=pytest.mark.slow),
        ("mlp-gradient", "mlp_gradient:transposed_when_square", "dW1[0, 1]"),
        ("split", "split:train_may_be_empty", "rows in train"),
    ],
)
def test_failure_is_shrunk_shown_and_replayed(project, few_repeats, method, fault, shown):
    record = molgauge.check(method, f"{FAULTS}.{fault}", seed=0)
    assert shown in molgauge.summary(record)
    record.save("record.json")
    assert molgauge.replay("record.json").exit_status == 1
    assert molgauge.replay("record.json", "reference").exit_status == 0


@pytest.mark.parametrize("groups", [[0.5, 1.5], [[0, 1]], [3, 3]])
def test_own_input_is_not_bent_to_fit(groups):
    with pytest.raises(molgauge.UsageError, match="input 'mine'"):
        molgauge.bench(split, inputs={"mine": (groups, 0.5, 0)})

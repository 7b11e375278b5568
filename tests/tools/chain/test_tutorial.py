from functools import cache

import numpy as np
import pytest

from molgauge.reference.chain.freely_jointed import squared_sizes
from molgauge.tools.chain.tutorial import LONGER, fit_models, run_tutorial, sample_chains


@cache
def published(path="cpu"):
    return run_tutorial(path=path)


@pytest.mark.parametrize("path", ["cpu", "reference"])
def test_printed_digits(path):
    result = published(path)
    errors = {model: (by_range["in range"], by_range["longer"]) for model, by_range in result.errors.items()}
    assert result.exponents == pytest.approx((0.5026, 1), abs=5e-5)
    assert result.samples.largest_z == pytest.approx(1.978, abs=5e-4)
    assert errors["linear"] == pytest.approx((16.571, 72.159), abs=5e-4)
    assert errors["scaling"] == pytest.approx((0.143, 0.555), abs=5e-4)
    assert errors["network"] == (pytest.approx(1.331, abs=0.02), pytest.approx(53.823, abs=0.1))
    assert errors["analytic"] == (0, 0)


def test_both_paths_see_the_same_chains_and_start_training_alike():
    tuned, plain = published(), published("reference")
    np.testing.assert_allclose(tuned.samples.shown_rg, plain.samples.shown_rg, rtol=1e-13)
    np.testing.assert_allclose(tuned.samples.rg2.deviation, plain.samples.rg2.deviation, rtol=1e-13)
    np.testing.assert_allclose(tuned.losses[:, :100], plain.losses[:, :100], rtol=1e-9)
    assert tuned.losses.shape == (3, 6000)


def test_the_conformations_are_the_first_chains_of_the_histograms():
    samples = published().samples
    np.testing.assert_allclose(
        np.sqrt(squared_sizes(samples.conformations)), [samples.shown_r[:3], samples.shown_rg[:3]], rtol=1e-13
    )
    assert np.mean(samples.shown_r**2) == pytest.approx(samples.r2.mean[samples.segments == 64].item())


def test_each_length_stays_on_one_side_of_the_split():
    rows = published().rows
    assert [np.sum(rows.split == name) for name in ("training", "in range", "longer")] == [45, 15, 20]
    assert len(set(zip(rows.segments, rows.split, strict=True))) == len(set(rows.segments))


def test_no_length_changes_the_chains_of_another():
    def means(samples):
        return dict(zip(samples.segments.tolist(), samples.r2.mean, strict=True))

    more = sample_chains(longer=(4096, 200, *LONGER))
    assert means(published().samples).items() < means(more).items()
    assert means(sample_chains(longer=(512, 200))).items() < means(more).items()
    assert more.largest_z < 4.5


def test_another_seed_gives_other_figures():
    other = run_tutorial(506, longer=())
    assert 0 < abs(other.exponents[0] - published().exponents[0]) < 0.02
    assert list(other.errors["network"]) == ["training", "in range"]


def test_log_inputs_change_the_network_alone():
    plain, logged = published().errors, fit_models(published().samples, log_inputs=True).errors
    assert [model for model in plain if plain[model] != logged[model]] == ["network"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"path": "gpu"}, "path is 'gpu'; it must be 'reference' or 'cpu'"),
        ({"longer": [100]}, "a longer N is 100; it must be a whole number, 129 or more"),
        ({"network_seeds": []}, "network_seeds is empty"),
    ],
)
def test_invalid_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        run_tutorial(**options)

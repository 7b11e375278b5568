"""The inputs reach what the docs promise, on any seed."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from molgauge.catalog.surface import degenerate, ordinary
from molgauge.catalog.surface.sasa import sasa
from molgauge.catalog.surface.survey import survey
from molgauge.declare.inputs import Domain
from molgauge.reference.surface import exact

SEEDS = range(3)
LIMITED = Domain({"probe": (1.4, 1.4), "radii": (1.0, 2.2)})


def drawn(kind, seed, domain):
    return list(kind.draw(np.random.default_rng(seed), domain))


@pytest.mark.parametrize("kind", [*ordinary.SMALL, *ordinary.LARGE], ids=lambda kind: kind.name)
@pytest.mark.parametrize(
    ("domain", "reach"), [(Domain(), 1e6), (Domain(float32=True), 1e4)], ids=["float64", "float32"]
)
def test_ordinary_inputs_are_ordinary(kind, domain, reach):
    for args in (args for seed in SEEDS for args in drawn(kind, seed, domain)):
        assert not survey(*args).degenerate
        assert survey(*args).nearest.min() >= 1e-4
        assert np.linalg.norm(args[0], axis=1).max() <= reach


@pytest.mark.parametrize("kind", [*ordinary.SMALL, *degenerate.DEGENERATE, ordinary.crowded], ids=lambda k: k.name)
def test_inputs_stay_within_limits(kind):
    for _, radii, probe in drawn(kind, 0, LIMITED):
        assert probe == 1.4
        assert np.all((radii >= 1.0) & (radii <= 2.2))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("domain", [Domain(), LIMITED], ids=["free", "limited"])
def test_sizes_reached(seed, domain):
    xyz, radii, probe = drawn(ordinary.crowded, seed, domain)[0]
    overlapping = np.linalg.norm(xyz[:, None] - xyz, axis=2) < radii[:, None] + radii + 2 * probe
    assert overlapping.sum(axis=1).max() > 300
    assert len(drawn(ordinary.large, seed, domain)[0][1]) > 5000


def test_workload_is_one_assembly_without_clashes():
    xyz, _, _ = sasa.workloads["proteins"].build(5000)
    assert len(xyz) == 5000
    assert KDTree(xyz).query(xyz, k=[2])[0].min() > 1.0


@pytest.mark.parametrize(
    "kind", [ordinary.sparse, ordinary.unusual_radii, *degenerate.DEGENERATE], ids=lambda k: k.name
)
def test_quick_reference_is_the_reference(kind):
    for args in drawn(kind, 0, Domain()):
        np.testing.assert_allclose(sasa.truth(*args), exact.areas(*args), rtol=1e-14, atol=0)


@pytest.mark.parametrize("error", [0.0, 1e-3])
def test_tuned_kernel_stands_in_for_the_reference_only_if_a_sample_confirms_it(monkeypatch, error):
    from molgauge.catalog.surface import survey as module

    monkeypatch.setattr(module, "MOST_FOR_REFERENCE", 100)
    monkeypatch.setattr(module, "SAMPLE", 50)
    tuned = module.Survey._tuned_solid_angles
    monkeypatch.setattr(module.Survey, "_tuned_solid_angles", lambda self: tuned(self) + error)
    args = sasa.workloads["proteins"].build(300)
    facts = module.Survey(*args)
    np.testing.assert_allclose(facts.areas, exact.areas(*args), rtol=0, atol=1e-6)
    assert np.isnan(facts.perimeters).sum() == (0 if error else 250)

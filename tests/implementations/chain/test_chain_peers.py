"""Each adapter converts rightly, and each finding in docs/chain-kernels.md holds when the peer is called directly."""

import importlib

import numpy as np
import pytest
from numpy.random import default_rng

from molgauge.reference.chain import adam, mlp, rg, split

PACKAGES = {"mdtraj": "mdtraj", "mdanalysis": "MDAnalysis", "torch_autograd": "torch", "scikit_learn": "sklearn"}
PAIR = np.array([[0.0, 0, 0], [10, 0, 0]])


def adapter(name):
    pytest.importorskip(PACKAGES[name])
    return importlib.import_module(f"molgauge.implementations.chain.peers.{name}")


def network():
    *parameters, x, y = map(default_rng(0).standard_normal, [(3, 7), 7, (7, 1), 1, (20, 3), (20, 1)])
    return parameters, x, y


def mdtraj_radius(xyz, masses):
    mdtraj = pytest.importorskip("mdtraj")
    return 10 * mdtraj.compute_rg(mdtraj.Trajectory(xyz[None] / 10, None), masses=masses)[0]


def group_split(groups, fraction, seed=0):
    splitter = pytest.importorskip("sklearn.model_selection").GroupShuffleSplit
    return next(splitter(1, test_size=fraction, random_state=seed).split(groups, groups=groups))


@pytest.mark.parametrize(("name", "masses"), [("mdtraj", np.full(50, 12.0)), ("mdanalysis", np.arange(50.0))])
def test_radii_agree_to_single_precision(name, masses):
    xyz = default_rng(0).normal(5, 10, (50, 3))
    assert adapter(name).radius_of_gyration(xyz, masses) == pytest.approx(rg.radius_of_gyration(xyz, masses), rel=1e-6)


def test_autograd_agrees_to_double_precision():
    loss, gradients = adapter("torch_autograd").loss_and_gradients(*network())
    expected_loss, expected = mlp.loss_and_gradients(*network())
    assert loss == pytest.approx(expected_loss, rel=1e-14)
    for ours, theirs in zip(expected, gradients, strict=True):
        np.testing.assert_allclose(theirs, ours, atol=1e-13, rtol=0, strict=True)


def test_the_references_adam_is_torchs():
    torch = pytest.importorskip("torch")
    parameters, x, y = network()
    tensors = [torch.tensor(values) for values in parameters]
    optimiser = torch.optim.Adam(tensors, lr=0.003, betas=(0.9, 0.999), eps=1e-8)
    for _ in range(50):
        for tensor, gradient in zip(
            tensors, mlp.loss_and_gradients([t.numpy() for t in tensors], x, y)[1], strict=True
        ):
            tensor.grad = torch.tensor(gradient)
        optimiser.step()
    for ours, theirs in zip(adam.train(parameters, x, y, 50)[0], tensors, strict=True):
        np.testing.assert_allclose(ours, theirs.numpy(), atol=1e-13, rtol=0)


def test_group_split_follows_the_generator():
    peer, groups = adapter("scikit_learn").split, np.arange(300) % 100
    (train, test), (_, again), (_, other) = (peer(groups, 0.25, default_rng(seed)) for seed in (0, 0, 1))
    assert (len(train), len(test)) == (225, 75)
    assert not set(groups[train]) & set(groups[test])
    assert test.tolist() == again.tolist() != other.tolist()


def test_mdtraj_measures_from_the_centroid():
    assert mdtraj_radius(PAIR, np.array([1.0, 3.0])) == pytest.approx(5)  # and not 4.330127
    assert mdtraj_radius(PAIR, np.array([1.0, 0.0])) == pytest.approx(5)  # and not 0


def test_mdtraj_loses_its_centre_in_a_long_float32_sum():
    assert mdtraj_radius(np.full((100_000, 3), 1001.0), np.ones(100_000)) > 0.5  # and not 0


def test_mdanalysis_accepts_a_negative_mass():
    universe = pytest.importorskip("MDAnalysis").Universe.empty(3, trajectory=True)
    universe.add_TopologyAttr("masses", [1, -1, 1])
    universe.atoms.positions = [[-1, 0, 0], [0, 0, 0], [1, 0, 0]]
    assert universe.atoms.radius_of_gyration() == pytest.approx(np.sqrt(2))


def test_group_shuffle_splits_fraction_is_of_groups():
    groups = np.repeat(np.arange(10), [10] * 5 + [1] * 5)  # half is 27.5 rows, and the largest group has 10
    tested = [group_split(groups, 0.5, seed)[1] for seed in range(50)]
    assert {len(set(groups[rows])) for rows in tested} == {5}
    assert max(abs(len(rows) - 27.5) for rows in tested) > 10


def test_group_shuffle_split_refuses_a_large_fraction_of_few_groups():
    with pytest.raises(ValueError, match="train set will be empty"):
        group_split([0, 1], 0.6)
    assert [len(side) for side in split.split([0, 1], 0.6, default_rng(0))] == [1, 1]

"""The shipped Cα model keeps its symmetries to round-off, which is more than the tolerance class asks."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from molgauge.catalog.surface.residues import traces
from molgauge.formats.amino_acids import LETTERS, NAMES
from molgauge.formats.weights import SHIPPED, read_weights
from molgauge.implementations.surface.calpha import areas, geometry
from molgauge.implementations.surface.calpha.network import Network


def helix(count, radius=2.3, rise=1.5, turn=100):
    angles = np.radians(turn) * np.arange(count)
    return np.c_[radius * np.cos(angles), radius * np.sin(angles), rise * np.arange(count)]


def of_alanine(xyz):
    return np.array(xyz, dtype=float), np.zeros(len(xyz), int)


TRACES = {
    "protein": lambda: traces.chains()[3][:2],
    "gaps": lambda: traces.broken()[1][:2],
    "ideal helix": lambda: of_alanine(helix(30)),
    "ring": lambda: of_alanine(helix(12, 3.8 / (2 * np.sin(np.pi / 12)), 0, 30)),
    "line": lambda: of_alanine(helix(9, 0, 3.8)),
    "lattice": lambda: of_alanine(3.8 * np.indices((4, 4, 4)).reshape(3, -1).T),
    "twins": lambda: ([[0, 0, 0], [0, 0, 0], [3.8, 0, 0], [9, 0, 0]], np.array([0, 17, 3, 4])),
    "one": lambda: of_alanine([[1, 2, 3]]),
}


@pytest.mark.parametrize("name", TRACES)
def test_rigid_motion_and_order_change_nothing(name):
    (xyz, types), rng = TRACES[name](), np.random.default_rng(0)
    before = areas(xyz, types)
    assert ((before >= 0) & (before < 450)).all()
    for order in np.arange(len(types))[::-1], rng.permutation(len(types)):
        moved = Rotation.random(None, rng).apply(np.array(xyz)) + 1e4
        np.testing.assert_allclose(areas(moved[order], types[order]), before[order], atol=0.01)


def test_far_chains_and_blocks_change_nothing(monkeypatch):
    first, second = traces.chains()[:2]
    alone = np.r_[areas(*first[:2]), areas(*second[:2])]
    monkeypatch.setattr(Network, "block", 50)
    both = areas(np.r_[first.ca_xyz, second.ca_xyz + 300], np.r_[first.residue_types, second.residue_types])
    np.testing.assert_allclose(both, alone, atol=0.01)


def test_the_chain_is_found_in_shuffled_rows():
    xyz, types, _ = traces.chains()[0]
    order = np.random.default_rng(0).permutation(len(xyz))
    _, window = geometry.graph(xyz[order], types[order])
    after = window[:, geometry.REACH + 1]
    assert (order[after] - order)[after >= 0].tolist() in ([1] * (len(xyz) - 1), [-1] * (len(xyz) - 1))


def test_types_may_be_names():
    xyz, types, _ = traces.peptides()[-1]
    letters, names = [LETTERS[code] for code in types], [NAMES[code].lower() for code in types]
    for given in "".join(letters), letters, np.array(names, dtype=object), types.tolist():
        np.testing.assert_array_equal(areas(xyz, given), areas(xyz, types))
    assert areas([], []).shape == (0,)


@pytest.mark.parametrize(
    ("xyz", "types", "message"),
    [
        ([[0, 0, np.nan]], [0], r"ca_xyz\[0, 2\] is nan"),
        ([[0, 0]], [0], r"shape \(n, 3\)"),
        ([[0, 0, 0]], [0, 1], "one for each"),
        ([[0, 0, 0]], [20], r"residue_types\[0\] is 20"),
        ([[0, 0, 0]], [0.5], "whole number"),
        ([[0, 0, 0]], "X", "is 'X'"),
        (helix(9) * 1.89, "A" * 9, "7.2 Å apart"),
        (helix(9) / 10, "A" * 9, "0.38 Å apart"),
    ],
)
def test_invalid_input_is_named(xyz, types, message):
    with pytest.raises(ValueError, match=message):
        areas(xyz, types)


def test_pytorch_and_numpy_agree():
    torch = pytest.importorskip("torch")
    from molgauge.tools.surface.learning.calpha.model import ResidueModel
    from molgauge.tools.surface.learning.corpus import bundled_corpus

    model, network = ResidueModel.load(SHIPPED / "calpha.npz")
    with torch.no_grad():
        predicted, _ = model.compare(network, bundled_corpus()[0])
    np.testing.assert_allclose(predicted, areas(*traces.chains()[0][:2]), atol=0.01)


def test_the_shipped_card_is_that_of_the_shipped_weights():
    from molgauge.tools.surface.learning.card import card

    text = (SHIPPED / "calpha.md").read_text()
    assert card(read_weights(SHIPPED / "calpha.npz"), "residue", "").partition("## Errors")[2] in text
    assert (SHIPPED / "calpha.npz").stat().st_size < 3_500_000

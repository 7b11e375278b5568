from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial import KDTree

from molgauge.formats.proteins import bundled_proteins
from molgauge.implementations.surface.cpu import areas
from molgauge.tools.surface.radii import bondi_radii
from molgauge.tools.surface.unfolding import CLASH, unfolded

CHAINS = bundled_proteins()[::8]
COLUMNS = ("xyz", "elements", "atom_names", "residue_names", "residue_numbers")


def only(chain, kept):
    return replace(chain, **{column: getattr(chain, column)[kept] for column in COLUMNS})


def lengths(xyz, pairs):
    return np.linalg.norm(xyz[pairs[0]] - xyz[pairs[1]], axis=1)


def assert_sound(chain, xyz):
    """Atoms one or two bonds apart keep their distance, disulfides aside, and no others come to clash."""
    bonds = (KDTree(chain.xyz).sparse_distance_matrix(KDTree(chain.xyz), 1.9) > 0).tocsr()
    rigid = (bonds + bonds @ bonds).nonzero()
    np.testing.assert_allclose(lengths(xyz, rigid), lengths(chain.xyz, rigid), atol=1e-9)
    close = KDTree(xyz).query_pairs(CLASH - 1e-9, output_type="ndarray").T
    assert np.all(lengths(xyz, close) > lengths(chain.xyz, close) - 1e-6)


def opening(chain, xyz):
    """How many times the folded chain's area it has."""
    radii = bondi_radii(chain.elements)
    return areas(xyz, radii, 1.4).sum() / areas(chain.xyz, radii, 1.4).sum()


@pytest.mark.parametrize("degree", [0.02, 0.3, 1.0])
def test_bonds_angles_and_rings_are_kept_and_nothing_clashes(degree):
    assert any("PRO" in chain.residue_names for chain in CHAINS)
    for seed, chain in enumerate(CHAINS):
        assert_sound(chain, unfolded(chain, degree, seed))


def test_peptide_bonds_stay_flat_and_residues_keep_their_hand():
    chain = CHAINS[0]
    xyz = unfolded(chain, 1.0, 0)
    alphas = np.flatnonzero(chain.atom_names == "CA")
    steps = [alphas[:-1], alphas[1:]]
    np.testing.assert_allclose(lengths(xyz, steps), lengths(chain.xyz, steps), atol=1e-9)
    handed = np.isin(chain.residue_numbers, chain.residue_numbers[chain.atom_names == "CB"])
    n, ca, c, cb = (handed & (chain.atom_names == name) for name in ("N", "CA", "C", "CB"))
    before, after = (np.linalg.det(np.stack([at[n], at[c], at[cb]], 1) - at[ca][:, None]) for at in (chain.xyz, xyz))
    np.testing.assert_allclose(after, before)


def test_the_chain_opens_with_the_degree():
    np.testing.assert_array_equal(unfolded(CHAINS[0], 0, 0), CHAINS[0].xyz)
    growth = [
        np.mean([opening(chain, unfolded(chain, degree, seed)) for chain in CHAINS for seed in range(3)])
        for degree in (0.1, 0.5, 1.0)
    ]
    assert 1 < growth[0] < 1.25 < growth[1] < 1.9 < growth[2]


def test_the_seed_decides_the_result():
    np.testing.assert_array_equal(unfolded(CHAINS[0], 0.5, 1), unfolded(CHAINS[0], 0.5, 1))
    assert not np.allclose(unfolded(CHAINS[0], 0.5, 1), unfolded(CHAINS[0], 0.5, 2))


def test_gaps_and_missing_atoms_are_carried_along():
    chain = CHAINS[1]
    residues = np.unique(chain.residue_numbers, return_inverse=True)[1]
    missing = (np.random.default_rng(0).random(len(residues)) < 0.05) | ((residues > 30) & (residues < 38))
    damaged = only(chain, ~missing)
    xyz = unfolded(damaged, 1.0, 0)
    assert_sound(damaged, xyz)
    assert opening(damaged, xyz) > 1.25


def test_residues_are_told_apart_by_their_running_index_where_there_is_one():
    chain = CHAINS[0]
    columns = {column: getattr(chain, column) for column in COLUMNS}
    inserted = SimpleNamespace(
        **columns | {"residue_numbers": chain.residue_numbers // 3}, residues=chain.residue_numbers
    )
    np.testing.assert_array_equal(unfolded(inserted, 1.0, 0), unfolded(chain, 1.0, 0))


def test_it_ends_where_no_clash_can_be_avoided():
    chain = CHAINS[0]
    crushed = replace(chain, xyz=chain.xyz * 0.3)
    assert np.isfinite(unfolded(only(crushed, slice(100)), 1.0, 0)).all()


@pytest.mark.parametrize(
    ("chain", "degree", "cause"),
    [
        (CHAINS[0], 1.5, "degree is 1.5"),
        (CHAINS[0], np.nan, "degree is nan"),
        (only(CHAINS[0], CHAINS[0].atom_names == "CA"), 1.0, "no residue has the atoms N, CA and C"),
        (only(CHAINS[0], slice(0)), 1.0, "no residue has"),
        (replace(CHAINS[0], xyz=CHAINS[0].xyz * np.nan), 1.0, "not a finite number"),
    ],
)
def test_bad_input_is_refused(chain, degree, cause):
    with pytest.raises(ValueError, match=cause):
        unfolded(chain, degree, 0)

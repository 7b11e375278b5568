"""The bundled chains are what their README says, and are chemically sound."""

import re

import numpy as np
import pytest
from scipy.spatial import KDTree

from molgauge.formats import proteins
from molgauge.formats.proteins import ARCHIVE, bundled_proteins

COLUMNS = ("xyz", "elements", "atom_names", "residue_names", "residue_numbers")


def test_the_readme_credits_every_chain_and_counts_their_atoms():
    readme = ARCHIVE.with_name("README.md").read_text(encoding="utf-8")
    credited = re.findall(r"\b\d\w{3}[A-Z]\b", readme.partition("## Selection")[0])
    sizes = [len(protein.xyz) for protein in bundled_proteins()]
    assert sorted(protein.name for protein in bundled_proteins()) == credited
    assert f"{len(sizes)} protein chains" in readme
    assert f"{sum(sizes):,} atoms, from {min(sizes):,} to {max(sizes):,}" in readme


def test_chains_come_fewest_atoms_first():
    sizes = [len(protein.xyz) for protein in bundled_proteins()]
    assert sizes == sorted(sizes)


def test_every_column_has_a_row_for_each_atom():
    for protein in bundled_proteins():
        assert (protein.xyz.shape[1], protein.xyz.dtype) == (3, np.float64)
        assert {getattr(protein, column).shape for column in COLUMNS[1:]} == {protein.xyz.shape[:1]}


def test_every_atom_is_a_bond_length_from_its_nearest():
    for protein in bundled_proteins():
        nearest = KDTree(protein.xyz).query(protein.xyz, k=2)[0][:, 1]
        assert 1.1 <= nearest.min() <= nearest.max() <= 2.1, protein.name


def test_atoms_are_heavy_and_named_for_their_element():
    for protein in bundled_proteins():
        assert set(protein.elements) <= {"C", "N", "O", "S", "Se"}, protein.name
        assert np.char.startswith(protein.atom_names, np.char.upper(protein.elements)).all(), protein.name


def test_each_residue_has_one_name_and_no_atom_twice():
    for protein in bundled_proteins():
        numbers = protein.residue_numbers
        assert len(set(zip(numbers, protein.atom_names, strict=True))) == len(numbers), protein.name
        assert len(set(zip(numbers, protein.residue_names, strict=True))) == len(set(numbers)), protein.name


def test_residues_are_left_handed():
    """Names out of step with the coordinates, or a swap of two axes, would break this."""
    for protein in bundled_proteins():
        at = dict(zip(zip(protein.residue_numbers, protein.atom_names, strict=True), protein.xyz, strict=True))
        numbers = protein.residue_numbers[protein.atom_names == "CB"]
        bonds = [[at[number, name] - at[number, "CA"] for name in ("N", "C", "CB")] for number in numbers]
        assert np.linalg.det(bonds).min() > 0, protein.name


@pytest.mark.parametrize("column", COLUMNS)
def test_shared_arrays_cannot_be_changed(column):
    values = getattr(bundled_proteins()[0], column)
    with pytest.raises(ValueError, match="read-only"):
        values[0] = values[1]


def test_another_format_version_is_refused(tmp_path, monkeypatch):
    np.savez(tmp_path / "proteins.npz", version=2)
    monkeypatch.setattr(proteins, "ARCHIVE", tmp_path / "proteins.npz")
    with pytest.raises(ValueError, match="format version 2, not 1"):
        bundled_proteins.__wrapped__()

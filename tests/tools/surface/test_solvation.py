import numpy as np
import pytest

from molgauge.formats.proteins import bundled_proteins
from molgauge.reference.surface import exact
from molgauge.tools.surface.radii import bondi_radii
from molgauge.tools.surface.solvation import EISENBERG_MCLACHLAN, solvation, solvation_parameters


def parameters_of(*atoms, **table):
    """Each atom is "element name residue"."""
    return solvation_parameters(*zip(*map(str.split, atoms), strict=True), **table)


def test_each_kind_of_atom():
    atoms = "C CA ALA", "N N LYS", "O OD1 ASN", "S SG CYS", "N NZ LYS", "N NH1 ARG", "N NE ARG", "o oe2 glu"
    np.testing.assert_allclose(1000 * parameters_of(*atoms), [16, -6, -6, 21, -50, -28, -6, -15])


def test_own_table_adds_an_element():
    assert parameters_of("SE SE MSE", table={**EISENBERG_MCLACHLAN, "Se": 0.02}).tolist() == [0.02]


def test_what_has_no_parameter_is_named():
    with pytest.raises(ValueError, match="no solvation parameter for 'H' of atom 1"):
        parameters_of("C CA ALA", "H HA ALA")
    with pytest.raises(ValueError, match=r"no solvation parameter for 'N\+' of atom 0"):
        parameters_of("N NZ LYS", table={"N": 1.0})
    with pytest.raises(ValueError, match="2 elements, 1 atom names and 2 residue names"):
        solvation_parameters("CC", ["CA"], ["ALA", "ALA"])


@pytest.mark.parametrize("sigmas", [EISENBERG_MCLACHLAN, 0.016, [0.016]])
def test_sigmas_that_are_not_one_for_each_atom_are_named(sigmas):
    with pytest.raises(ValueError, match="sigmas must have a number for each atom"):
        solvation([[0, 0, 0], [4, 0, 0]], [1.7, 1.7], 1.4, sigmas)


def test_energy_of_a_protein_falls_along_its_forces():
    protein, step = bundled_proteins()[0], 1e-6
    radii = bondi_radii(protein.elements)
    sigmas = solvation_parameters(protein.elements, protein.atom_names, protein.residue_names)
    energy, forces, areas = solvation(protein.xyz, radii, 1.4, sigmas)
    np.testing.assert_allclose(areas, exact.areas(protein.xyz, radii, 1.4), rtol=0, atol=1e-9)
    assert energy == pytest.approx(sigmas @ areas, abs=1e-9)
    ahead, behind = (solvation(protein.xyz + side * step * forces, radii, 1.4, sigmas).energy for side in (1, -1))
    assert (ahead - behind) / (2 * step) == pytest.approx(-np.sum(forces**2), abs=1e-6)


def test_two_carbons_attract():
    forces = solvation([[0, 0, 0], [4, 0, 0]], [1.7, 1.7], 1.4, [0.016, 0.016]).forces
    np.testing.assert_allclose(forces, 0.016 * 2 * np.pi * 3.1 * np.array([[1, 0, 0], [-1, 0, 0]]), atol=1e-14)

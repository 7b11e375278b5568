"""Which atoms are taken, and what their elements are."""

import numpy as np
import pytest

import molgauge
from molgauge.tools.atoms import read_atoms
from molgauge.tools.atoms.selection import selection
from tests.structures import WRITERS, Atom, centres, gro, moved, pdb, pdb_lines, protein, saved, water, xyz_text, zigzag

PEPTIDE = protein(residues=12)
FAR = np.array([200.0, 0, 0])


def lone(name, residue, element=""):
    return [Atom(name, residue, 900, 2 * FAR, element, " ")]


SOLVENTS = {
    "GROMACS": water(FAR, 800, "SOL", ("OW", "HW1", "HW2", "MW")) + lone("NA", "NA"),
    "CHARMM": water(FAR, 800, "TIP3", ("OH2", "H1", "H2")) + lone("CLA", "CLA"),
    "Amber": water(FAR, 800, "WAT", ("O", "H1", "H2", "EPW")) + lone("K+", "K+"),
    "unheard of": water(FAR, 800, "XYZ") + lone("CA", "ION"),
}


@pytest.mark.parametrize("solvent", SOLVENTS)
@pytest.mark.parametrize("suffix", ["pdb", "gro", "pqr"])
@pytest.mark.parametrize("solute", [PEPTIDE, zigzag(30)], ids=["protein", "PEG"])
def test_water_and_ions_are_left_out_under_their_simulation_names(tmp_path, solute, suffix, solvent):
    path = saved(tmp_path, f"a.{suffix}", WRITERS[suffix](solute + SOLVENTS[solvent]))
    np.testing.assert_allclose(read_atoms(path).xyz, centres(solute), atol=1e-9)
    assert len(read_atoms(path, water=True, ions=True, hydrogens=True)) >= len(solute) + 4
    assert read_atoms(path, water=True, ions=True).elements[-2] == "O"


def test_water_and_ions_are_found_by_their_bonds_in_xyz(tmp_path):
    solvent = water(FAR, 1) + lone("Na", "", "Na")
    assert len(read_atoms(saved(tmp_path, "a.xyz", xyz_text(zigzag(9) + solvent)))) == 9
    assert read_atoms(saved(tmp_path, "b.xyz", xyz_text(solvent))).elements.tolist() == ["O", "Na"]


def test_a_file_of_water_says_how_to_take_it(tmp_path):
    with pytest.raises(ValueError, match="only 1 water: add --water"):
        read_atoms(saved(tmp_path, "a.gro", gro(water(FAR, 1))))


@pytest.mark.parametrize("record", ["ATOM", "HETATM"])
def test_a_residue_in_the_backbone_is_polymer_and_a_ligand_is_not(tmp_path, record):
    numbers = {PEPTIDE[0].number, PEPTIDE[30].number, PEPTIDE[30].number + 1, PEPTIDE[-1].number}
    chain = [atom._replace(residue="Q7Z", record=record) if atom.number in numbers else atom for atom in PEPTIDE]
    ligand = [atom._replace(residue="SAM", number=500, record=record) for atom in moved(PEPTIDE[:5], FAR)]
    path = saved(tmp_path, "a.pdb", pdb_lines(chain + ligand) + "TER\nEND\n")
    assert (len(read_atoms(path)), len(read_atoms(path, ligands=True))) == (len(chain), len(chain) + 5)
    assert molgauge.run("rg", path).attrs["notes"] == [f"{path}: took {len(chain)} atoms, and left out 1 ligand (SAM)"]


@pytest.mark.parametrize("name", ["UNK", "MET", "U"])
def test_a_name_alone_makes_no_polymer(tmp_path, name):
    ligand = zigzag(6, FAR, 500, name, per_residue=6)
    assert len(read_atoms(saved(tmp_path, "a.gro", gro(PEPTIDE + ligand)))) == len(PEPTIDE)
    assert len(read_atoms(saved(tmp_path, "b.gro", gro(zigzag(30) + ligand)))) == 36


def test_a_ter_at_a_gap_does_not_end_the_polymer(tmp_path):
    text = "SEQRES   1 A   12  GLY\n" + pdb_lines(PEPTIDE[:22]) + "TER\n" + pdb_lines(PEPTIDE[22:]) + "END\n"
    assert len(read_atoms(saved(tmp_path, "a.pdb", text))) == len(PEPTIDE)


def test_an_atom_that_is_listed_again_is_taken_once(tmp_path):
    atoms = read_atoms(saved(tmp_path, "a.pdb", pdb([PEPTIDE[0], *PEPTIDE, *PEPTIDE[:30]])))
    assert np.array_equal(atoms.xyz, centres(PEPTIDE)) and atoms.residues[-1] == 11


def test_neighbouring_residues_may_share_their_name_and_number(tmp_path):
    glycine = [atom._replace(residue="GLY", number=82) for atom in PEPTIDE[:4]]
    assert (
        read_atoms(saved(tmp_path, "a.gro", gro(glycine + moved(glycine, FAR)))).residues.tolist() == [0] * 4 + [1] * 4
    )


@pytest.mark.parametrize("labels", ["C", "B", "12"])
def test_a_coil_of_beads_is_not_taken_for_the_elements_that_it_is_given(tmp_path, labels):
    steps = np.random.default_rng(0).normal(size=(20, 3)) + np.array([3, 0, 0])
    coil = np.cumsum(4.7 * steps / np.linalg.norm(steps, axis=1, keepdims=True), axis=0)
    path = saved(
        tmp_path, "a.xyz", xyz_text([Atom("", "", 1, at, labels[k % len(labels)]) for k, at in enumerate(coil)])
    )
    with pytest.raises(molgauge.UsageError, match="coarse-grained bead"):
        molgauge.run("sasa", path)
    rows = molgauge.run("rg", path, per="chain", masses="equal")
    assert rows["rg"].tolist() == pytest.approx([coil.var(axis=0).sum() ** 0.5], abs=1e-4)


def test_a_sparse_lattice_of_atoms_is_no_coil(tmp_path):
    atoms = [Atom("C", "", 1, 3.0 * np.array(at)) for at in np.ndindex(3, 3, 3)]
    assert set(read_atoms(saved(tmp_path, "a.xyz", xyz_text(atoms))).elements) == {"C"}


def test_only_the_first_location_and_residue_type_are_taken(tmp_path):
    atoms = [
        Atom("CA", "SER", 1, (0, 0, 0), "C"),
        Atom("OG", "SER", 1, (1, 0, 0), "O", altloc="B"),
        Atom("OG", "SER", 1, (2, 0, 0), "O", altloc="C"),
        Atom("CA", "PRO", 2, (3, 0, 0), "C", altloc="A"),
        Atom("CA", "ALA", 2, (4, 0, 0), "C", altloc="B"),
        Atom("CB", "PRO", 2, (5, 0, 0), "C", altloc="A"),
    ]
    assert read_atoms(saved(tmp_path, "a.pdb", pdb(atoms))).xyz[:, 0].tolist() == [0, 1, 3, 5]


@pytest.mark.parametrize(
    ("residue", "name", "element"),
    [
        *[("ALA", "CA", "C"), ("SER", "HG", "H"), ("ASN", "2HD2", "H"), ("MSE", "SE", "Se"), ("ARG", "NE", "N")],
        *[("HEM", "NA", "N"), ("HEM", "FE", "Fe"), ("LIG", "CL1", "Cl"), ("LIG", "CD2", "C"), ("LIG", "Br", "Br")],
        *[("CA", "CA", "Ca"), ("HG", "HG", "Hg"), ("SOD", "SOD", "Na"), ("ZN2", "ZN", "Zn"), ("AR", "AR", "Ar")],
    ],
)
def test_an_element_is_read_from_the_names(tmp_path, residue, name, element):
    path = saved(tmp_path, "a.gro", gro([Atom(name, residue, 1, (0, 0, 0))]))
    assert read_atoms(path, ions=True, hydrogens=True).elements.tolist() == [element]


@pytest.mark.parametrize(
    ("labels", "elements"), [("6 8 CL", "C O Cl"), ("N CA C O", "N C C O"), ("Ca O C1", "Ca O C"), ("C HG1", "C H")]
)
def test_labels_in_xyz(tmp_path, labels, elements):
    atoms = [Atom("", "", 1, (1.4 * k, 0, 0), label) for k, label in enumerate(labels.split())]
    found = read_atoms(saved(tmp_path, "a.xyz", xyz_text(atoms)), ions=True, hydrogens=True)
    assert found.elements.tolist() == elements.split()


def beads(residue, names, elements=None):
    pairs = enumerate(zip(names, elements or [""] * len(names), strict=True))
    return [Atom(name, residue, 1, (3.5 * k, 0, 0), element) for k, (name, element) in pairs]


@pytest.mark.parametrize(
    "atoms",
    [
        beads("LYS", ["BB", "SC1"]),
        beads("LYS", ["BB", "SC1"], ["B", "S"]),
        beads("DPPC", ["NC3", "PO4", "C1A", "C2A", "C3A"]),
        beads("PS", ["S1", "S2", "S3", "S4"]),
        beads("UNX", ["UNK"], ["X"]),
    ],
)
@pytest.mark.parametrize(("method", "option"), [("sasa", "--radii"), ("rg", "--masses")])
def test_a_bead_is_never_an_element(tmp_path, atoms, method, option):
    with pytest.raises(
        molgauge.UsageError, match=f"atom {atoms[0].name} of {atoms[0].residue} 1 in chain A .*{option}"
    ):
        molgauge.run(method, saved(tmp_path, "a.pdb", pdb(atoms)))


def test_beads_are_measured_with_a_table(tmp_path):
    path, table = saved(tmp_path, "a.gro", gro(beads("LYS", ["BB", "SC1"]))), saved(tmp_path, "t.txt", "BB 1\nSC1 3\n")
    assert molgauge.run("rg", path, masses=table)["rg"][0] == pytest.approx(3.5 * 3**0.5 / 4)
    assert molgauge.run("sasa", path, radii=table, per="atom")["radius"].tolist() == [1, 3]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("name ca+CB", lambda atom: atom.name in ("CA", "CB")),
        ("NOT (symbol c or elem N) and chain A", lambda atom: atom.element not in "CN"),
        ("resn leu, gly or backbone and name O", lambda atom: atom.residue in ("LEU", "GLY") or atom.name == "O"),
        ("resi 3-5+8", lambda atom: atom.number in (3, 4, 5, 8)),
        ("resi -2-1+7-", lambda atom: -2 <= atom.number <= 1 or atom.number >= 7),
    ],
)
def test_selections(tmp_path, text, wanted):
    numbers = sorted({atom.number for atom in PEPTIDE})
    atoms = [atom._replace(number=numbers.index(atom.number) - 3) for atom in PEPTIDE]
    found = selection(text)(read_atoms(saved(tmp_path, "a.pdb", pdb(atoms))))
    assert found.any() and found.tolist() == list(map(wanted, atoms))


@pytest.mark.parametrize("text", ["", "chain", "resi x", "(name CA", "name CA CB", "protein", "(" * 5000])
def test_a_wrong_selection_is_refused(text):
    with pytest.raises(ValueError, match="selection"):
        selection(text)

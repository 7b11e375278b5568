"""`molgauge run sasa`."""

import gemmi
import numpy as np
import pytest

import molgauge
from molgauge.formats.structure import Names
from molgauge.reference.surface.exact import areas
from molgauge.tools.atoms.names import AMINO_ACIDS
from molgauge.tools.surface import united_atoms
from molgauge.tools.surface.radii import bondi_radii
from molgauge.tools.surface.relative import reference_areas
from molgauge.tools.surface.solvation import solvation_parameters
from tests.structures import Atom, centres, dimer, moved, pdb, pqr, protein, saved

PEPTIDE = protein(residues=12)
FIRST, SECOND = dimer()


@pytest.fixture
def peptide(tmp_path):
    return saved(tmp_path, "peptide.pdb", pdb(PEPTIDE))


def run(*files, **options):
    return molgauge.run("sasa", *files, **options)


def test_atoms_have_the_references_areas(peptide):
    expected = areas(centres(PEPTIDE), bondi_radii(atom.element for atom in PEPTIDE), 1.1)
    np.testing.assert_allclose(run(peptide, per="atom", radii="bondi", probe=1.1)["area"], expected, atol=1e-9)


@pytest.mark.parametrize(("per", "keys"), [("residue", ["chain", "number"]), ("chain", ["chain"]), ("total", ["file"])])
def test_rows_are_sums_over_their_atoms(tmp_path, per, keys):
    path = saved(tmp_path, "a.pdb", pdb(FIRST + SECOND))
    atoms, rows = run(path, per="atom"), run(path, per=per)
    parts = {"area": atoms["area"] >= 0, "apolar": atoms["element"] == "C", "polar": atoms["element"] != "C"}
    parts["main_chain"] = atoms["atom"].isin(["N", "CA", "C", "O", "OXT"])
    for column, inside in (parts | {"side_chain": ~parts["main_chain"]}).items():
        expected = atoms.assign(area=atoms["area"] * inside).groupby(keys, sort=False)["area"].sum()
        np.testing.assert_allclose(rows[column], expected, atol=1e-9)


def test_a_selection_is_shaded_by_the_rest_and_only_is_not(tmp_path):
    path = saved(tmp_path, "a.pdb", pdb(FIRST + SECOND))
    chains, selected = run(path, per="chain", buried="A:B"), run(path, select=["mine, chain B", "chain A"])
    assert selected["selection"].tolist() == ["mine", "chain A"]
    np.testing.assert_allclose(selected["area"], chains["area"][::-1])
    alone = [run(path, only=f"chain {chain}")["area"][0] for chain in "AB"]
    np.testing.assert_allclose(chains["buried"], alone - chains["area"])
    assert chains["buried"].min() > 10


def test_a_third_chain_does_not_change_the_buried_area(tmp_path):
    third = [atom._replace(chain="C") for atom in moved(FIRST, [15, 5, 0])]
    two, three = saved(tmp_path, "a.pdb", pdb(FIRST + SECOND)), saved(tmp_path, "b.pdb", pdb(FIRST + SECOND + third))
    assert run(three, buried="A:B")["buried"][0] == pytest.approx(run(two, buried="A:B")["buried"][0])


def test_solvation_energy(peptide, tmp_path):
    atoms = run(peptide, per="atom")
    expected = atoms["area"] @ solvation_parameters(atoms["element"], atoms["atom"], atoms["residue"])
    assert run(peptide, solvation=True)["solvation"][0] == pytest.approx(expected)
    total = run(peptide, sigmas=saved(tmp_path, "s.csv", "C,2\nN,0\nO,0\nS,0\n"))
    assert total["solvation"][0] == pytest.approx(2 * total["apolar"][0])


def test_a_hydrogen_counts_with_its_heavy_atom(tmp_path):
    atoms = [Atom("OG", "SER", 1, (0, 0, 0), "O"), Atom("HG", "SER", 1, (1, 0, 0), "H")]
    atoms += [Atom("CA", "SER", 1, (9, 0, 0), "C"), Atom("HA", "SER", 1, (10, 0, 0), "H")]
    rows = run(saved(tmp_path, "a.pdb", pdb(atoms)), per="atom", hydrogens=True)
    assert (rows["polar"] > 0).tolist() == (rows["side_chain"] > 0).tolist() == [True, True, False, False]


@pytest.mark.parametrize("name", ["out.pdb", "out.cif", "OUT.PDB.GZ"])
def test_areas_are_written_as_b_factors(tmp_path, name):
    rows = run(saved(tmp_path, "a.pdb", pdb(FIRST + SECOND)), per="atom", write=tmp_path / name)
    written = gemmi.read_structure(str(tmp_path / name))[0]
    np.testing.assert_allclose([site.atom.b_iso for site in written.all()], rows["area"], atol=0.0051)
    assert run(tmp_path / name, per="atom").drop(columns="file").equals(rows.drop(columns="file"))


def test_the_input_is_never_written_over(peptide):
    before = peptide.read_bytes()
    with pytest.raises(molgauge.UsageError, match="would replace it"):
        run(peptide, write=peptide)
    assert peptide.read_bytes() == before


def test_models_may_have_different_atoms(tmp_path):
    models = [PEPTIDE, moved(PEPTIDE, [1, 2, 3]), PEPTIDE[:20]]
    rows = run(saved(tmp_path, "a.pdb", pdb(*models)), all_models=True)
    alone = [run(saved(tmp_path, "b.pdb", pdb(model)))["area"][0] for model in models]
    assert rows["frame"].tolist() == [0, 1, 2] and rows["area"].tolist() == pytest.approx(alone)


def test_another_implementation(peptide):
    exact, sampled = run(peptide, per="atom"), run(peptide, per="atom", using="cpu-points")
    assert 0.01 < (exact["area"] - sampled["area"]).abs().mean() < 0.3


def test_a_trace_is_not_passed_off_as_a_protein(tmp_path):
    trace = [atom for atom in SECOND if atom.name == "CA"]
    path = saved(tmp_path, "a.pdb", pdb(FIRST + trace))
    with pytest.raises(molgauge.UsageError, match=f"chain B is a trace of {len(trace)} .* residue-sasa"):
        run(path)
    assert run(path, bare_spheres=True)["atoms"][0] == len(FIRST + trace)


def test_a_backbone_is_told_of(tmp_path):
    path = saved(tmp_path, "a.pdb", pdb([atom for atom in FIRST if atom.name in ("N", "CA", "C", "O", "CB")]))
    assert "lack their side chains" in run(path).attrs["notes"][0]


def test_an_atom_that_the_table_lacks_has_its_elements_radius(tmp_path):
    ligand = [Atom("BR1", "LIG", 90, (0, 0, 0), "Br", record="HETATM")]
    rows = run(saved(tmp_path, "a.pdb", pdb(PEPTIDE + ligand)), per="atom", ions=True)
    assert rows["radius"].iloc[-1] == 1.85
    assert rows.attrs["notes"][0].endswith("1 atom that the table lacks took the element's radius (LIG)")


def test_a_pqr_files_radii_are_used_on_request(tmp_path, peptide):
    path = saved(tmp_path, "a.pqr", pqr(PEPTIDE))
    assert run(path)["area"][0] == run(peptide)["area"][0]
    assert set(run(path, per="atom", radii="pqr")["radius"]) == {2.0}
    with pytest.raises(molgauge.UsageError, match="no radii of its own"):
        run(peptide, radii="pqr")


@pytest.mark.parametrize(
    "text",
    [
        "C 2\nN 1\nGLY CA 2,5",
        "Radius (Å)\tnote\tAtom name\tResidue\n2\tmy own\tC\t\n1\t\tN\t*\n2.5\t7\tCA\tGLY\n",
        "My radii 2\n\nresidue,atom,radius\n*,C,2\n,n,1.0\n\nGly,CA,2.5\n",
        '\ufeff"residue";"atom";"radius"\r\n"*";"C";2,0\r\n;;\r\nANY;N;1\r\nGLY;CA;2,5\r\n',
        "name: mine\ntypes:\nA 2.0 apolar\nB 1.0 polar # so\nG 2.5 apolar\natoms:\nANY C A\nANY N B\nGLY CA G\n",
    ],
)
def test_a_users_radii(tmp_path, text):
    atoms = [Atom(name, "GLY", 1, (1.5 * k, 0, 0), name[0]) for k, name in enumerate(["N", "CA", "C", "O"])]
    rows = run(saved(tmp_path, "a.pdb", pdb(atoms)), per="atom", radii=saved(tmp_path, "radii.txt", text))
    assert rows["radius"].tolist() == [1, 2.5, 2, 1.52]


def test_in_a_table_of_elements_ca_is_calcium(tmp_path):
    atoms = [Atom("CA", "GLY", 1, (0, 0, 0), "C"), Atom("CA", "CA", 2, (9, 0, 0), "Ca", record="HETATM")]
    table = saved(tmp_path, "radii.txt", "C 1.5\nCA 2.5\n")
    assert run(saved(tmp_path, "a.pdb", pdb(atoms)), per="atom", ions=True, radii=table)["radius"].tolist() == [
        1.5,
        2.5,
    ]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"radii": "oons"}, "no file 'oons'"),
        ({"probe": -1}, "--probe must be"),
        ({"probe": float("nan")}, "--probe must be"),
        ({"buried": "A"}, "two groups"),
        ({"buried": "A:A,B"}, "in both"),
        ({"buried": "A:Z"}, "no chain Z"),
        ({"select": "resn XYZ"}, "none of the atoms"),
        ({"only": "chain Z"}, "none of the atoms"),
        ({"write": "a.gro"}, "written as .pdb or .cif"),
        ({"trajectory": "absent.xtc"}, "no trajectory"),
    ],
)
def test_a_wrong_call(peptide, options, reason):
    with pytest.raises(molgauge.UsageError, match=reason):
        run(peptide, **options)


@pytest.mark.parametrize(("text", "reason"), [("C -1", "not from 0"), ("C 1\nN x", "line 2"), ("C 1\nc 2", "second")])
def test_a_wrong_table(tmp_path, peptide, text, reason):
    with pytest.raises(molgauge.UsageError, match=reason):
        run(peptide, radii=saved(tmp_path, "radii.txt", text))


@pytest.mark.parametrize("name", ["protor", "naccess"])
def test_radii_are_those_of_freesasa(name):
    freesasa = pytest.importorskip("freesasa")
    theirs, ours = freesasa.Classifier.getStandardClassifier(name), getattr(united_atoms, f"{name}_radius")
    atoms = [(residue, atom.rstrip("=:")) for residue, text in united_atoms.RESIDUES.items() for atom in text.split()]
    known = {atom: radius for atom in atoms if (radius := theirs.radius(*atom)) > 0}
    assert len(known) > 450
    assert {atom: ours(Names(*atom, "Se" if atom[1] == "SE" else atom[1][0])) for atom in known} == known


def test_relative_areas_are_near_those_of_freesasa(peptide):
    freesasa = pytest.importorskip("freesasa")
    path = saved(peptide.parent, "a.pdb", pdb(protein(30)))
    theirs = freesasa.calc(freesasa.Structure(str(path)), freesasa.Parameters({"n-slices": 100})).residueAreas()["A"]
    np.testing.assert_allclose(
        run(path, per="residue")["relative"], [each.relativeTotal for each in theirs.values()], rtol=0.04, atol=0.002
    )


def test_reference_areas_follow_the_probe():
    small, large = (reference_areas(united_atoms.protor_radius, probe) for probe in (1.4, 3.0))
    assert small.keys() == AMINO_ACIDS and all(large[name][0] > small[name][0] for name in small)

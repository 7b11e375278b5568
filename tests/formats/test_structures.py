"""Structure and trajectory files, as people really have them."""

import gzip
from pathlib import Path

import numpy as np
import pytest

import molgauge
from molgauge.formats.structures import pdb as pdb_format
from molgauge.formats.structures import read_models
from molgauge.tools.atoms import read_atoms
from tests.structures import WRITERS, Atom, centres, gro, mmcif, moved, pdb, pdb_lines, protein, saved, xyz_text

PEPTIDE = protein(residues=12)
SAVINGS = {
    "as it is": lambda name, data: (name, data),
    "CRLF": lambda name, data: (name, data.replace(b"\n", b"\r\n")),
    "CR": lambda name, data: (name, data.replace(b"\n", b"\r")),
    "byte-order mark": lambda name, data: (name, b"\xef\xbb\xbf" + data),
    "upper case": lambda name, data: (name.upper(), data),
    "gzip": lambda name, data: (f"{name}.gz".upper(), gzip.compress(data)),
    "no last newline": lambda name, data: (name, data.rstrip()),
    "blank lines at the end": lambda name, data: (name, data + b"\n \n\n"),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("suffix", WRITERS)
def test_how_a_file_is_saved_changes_nothing(tmp_path, suffix, saving):
    atoms = read_atoms(saved(tmp_path, *SAVINGS[saving](f"a.{suffix}", WRITERS[suffix](PEPTIDE).encode())))
    np.testing.assert_allclose(atoms.xyz, centres(PEPTIDE), atol=1e-9)
    assert atoms.elements.tolist() == [atom.element for atom in PEPTIDE]
    if suffix != "xyz":
        assert atoms.atom_names.tolist() == [atom.name for atom in PEPTIDE]
        assert atoms.residue_numbers.tolist() == [atom.number for atom in PEPTIDE]


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_file_that_is_cut_inside_a_line_is_refused(tmp_path, suffix):
    text = WRITERS[suffix](PEPTIDE)
    start = text.index("\n", len(text) // 2) + 1
    for end in range(start + 1, text.index("\n", start)):
        if suffix == "cif" and end < start + 4:
            continue
        with pytest.raises(ValueError, match=r"cut off|line \d+"):
            read_atoms(saved(tmp_path, f"a.{suffix}", text[:end]))


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"\n\n", "no (atoms|ATOM|table)"),
        (bytes(range(256)), "binary"),
        (b"<html>\n404\n</html>\n", "."),
    ],
)
def test_what_is_no_structure_is_refused(tmp_path, suffix, data, reason):
    with pytest.raises(ValueError, match=reason):
        read_atoms(saved(tmp_path, f"a.{suffix}", data))


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_coordinate_that_is_not_finite_is_named(tmp_path, suffix, value):
    atoms = [PEPTIDE[0], PEPTIDE[1]._replace(xyz=(1, value, 2)), *PEPTIDE[2:]]
    with pytest.raises(ValueError, match=r"atom (CA of|2) .* has the coordinates"):
        read_atoms(saved(tmp_path, f"a.{suffix}", WRITERS[suffix](atoms)))


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.pdb.gz", gzip.compress(pdb(PEPTIDE, PEPTIDE).encode())[:-30], "cut off"),
        ("a.pdb.gz", pdb(PEPTIDE), "gzip"),
        ("a.pdb", "HEADER    X\n" + pdb_lines(PEPTIDE), "cut off"),
        ("a.pdb", pdb(PEPTIDE, PEPTIDE).removesuffix("ENDMDL\nEND\n"), "cut off"),
        (
            "a.pdb",
            pdb(PEPTIDE).replace(f"{PEPTIDE[2].xyz[1]:8.3f}", "********", 1),
            r"line 3 has '\*+' for a coordinate",
        ),
        ("a.pdb", pdb(PEPTIDE).replace("\nATOM", "\n  ATOM", 1), "line 2 has something before"),
        ("a.cif", mmcif(PEPTIDE, PEPTIDE[:9]), "cut off"),
        ("a.txt", pdb(PEPTIDE), "its name ends in none of"),
        ("a.xtc", "x", "--trajectory"),
    ],
    ids=range(9),
)
def test_damage_is_named(tmp_path, name, data, reason):
    with pytest.raises(ValueError, match=reason):
        read_atoms(saved(tmp_path, name, data))


FRAMES = [moved(PEPTIDE, [k, 0, 0]) for k in range(5)]
TRAJECTORIES = {
    "models.pdb": pdb(*FRAMES),
    "ends.pdb": "".join(map(pdb, FRAMES)),
    "unclosed.pdb": pdb(*FRAMES).replace("ENDMDL\n", ""),
    "models.cif": mmcif(*FRAMES),
    "frames.gro": "".join(map(gro, FRAMES)),
    "untitled.gro": "".join(map(gro, FRAMES)).replace("title", ""),
    "frames.xyz": "\n".join(map(xyz_text, FRAMES)),
}


@pytest.mark.parametrize("chunk", [1, 50, 8000, 10**6])
@pytest.mark.parametrize("name", TRAJECTORIES)
def test_every_model_is_read(tmp_path, monkeypatch, name, chunk):
    monkeypatch.setattr(pdb_format, "CHUNK", chunk)
    found = [model.xyz for model in read_models(saved(tmp_path, name, TRAJECTORIES[name]))]
    np.testing.assert_allclose(found, list(map(centres, FRAMES)), atol=1e-9)


def test_atoms_keep_their_order_when_residue_numbers_repeat(tmp_path):
    atoms = [*PEPTIDE, *moved(PEPTIDE, [40, 0, 0])]
    np.testing.assert_allclose(read_atoms(saved(tmp_path, "a.pdb", pdb(atoms))).xyz, centres(atoms))


def test_mmcif_may_repeat_its_ids_and_have_long_chain_names(tmp_path):
    copy = [atom._replace(chain="the_receptor") for atom in moved(PEPTIDE, [40, 0, 0])]
    atoms = read_atoms(saved(tmp_path, "a.cif", mmcif(PEPTIDE) + mmcif(copy).partition("model_num\n")[2]))
    assert atoms.chains.tolist() == [atom.chain for atom in PEPTIDE + copy]


def test_more_atoms_than_a_pdb_file_can_number(tmp_path):
    atoms = [Atom("C", "LIG", k // 5, (k % 100, k // 100 % 100, k // 10_000), "C") for k in range(100_010)]
    (model,) = read_models(saved(tmp_path, "a.pdb", pdb(atoms)))
    assert np.array_equal(model.xyz, centres(atoms))


def test_pqr_fields_may_touch(tmp_path):
    text = "HETATM10001  CA  GLY A1000B   -111.921-126.307  10.410 -0.3000 1.8500\nATOM 2 C GLY 7 1.0 2.0 3.0 0.0 1.5\n"
    (model,) = read_models(saved(tmp_path, "a.pqr", text))
    assert [model.describe(0), model.describe(1)] == ["atom CA of GLY 1000B in chain A", "atom C of GLY 7"]
    assert (model.xyz.tolist(), model.radii.tolist()) == ([[-111.921, -126.307, 10.41], [1, 2, 3]], [1.85, 1.5])


def test_extended_xyz_names_its_columns(tmp_path):
    text = '1\nLattice="9 0 0 1 9 0 0 0 8" Properties=id:I:1:species:S:1:mass:R:1:pos:R:3\n7 O 16 1.0D+00 2 3\n'
    (model,) = read_models(saved(tmp_path, "a.xyz", text))
    assert (model.atom_names[0], model.xyz.tolist(), model.box[1].tolist()) == ("O", [[1, 2, 3]], [1, 9, 0])


@pytest.fixture(params=["xtc", "trr", "dcd"])
def trajectory(request, tmp_path):
    """The frames, broken by a slanted box, as MDAnalysis writes them."""
    mda = pytest.importorskip("MDAnalysis")
    universe, path = mda.Universe.empty(len(PEPTIDE), trajectory=True), tmp_path / f"a.{request.param}"
    universe.dimensions = 50, 50, 50, 60, 60, 90
    with mda.Writer(str(path), len(PEPTIDE)) as writer:
        for frame in FRAMES:
            universe.atoms.positions = centres(frame) - centres(PEPTIDE).mean(axis=0)
            universe.atoms.wrap()
            writer.write(universe)
    return path


def test_a_trajectory_is_made_whole_and_leaves_no_files(tmp_path, trajectory):
    structure = saved(tmp_path, "a.pdb", pdb(PEPTIDE))
    rows = molgauge.run("rg", structure, trajectory=trajectory)
    assert rows["frame"].tolist() == [0, 1, 2, 3, 4]
    np.testing.assert_allclose(rows["rg"], molgauge.run("rg", structure)["rg"][0], atol=3e-3)  # XTC keeps 0.01 Å
    assert set(tmp_path.iterdir()) == {structure, trajectory}


@pytest.mark.parametrize("kept", [0, 3, 100, -300, -5])
def test_a_trajectory_that_is_cut_off_is_refused(tmp_path, trajectory, kept):
    trajectory.write_bytes(trajectory.read_bytes()[:kept])
    with pytest.raises(molgauge.UsageError, match=r"empty|cut off"):
        molgauge.run("rg", saved(tmp_path, "a.pdb", pdb(PEPTIDE)), trajectory=trajectory)


def test_a_trajectory_of_other_atoms_is_refused(tmp_path):
    structure, frames = saved(tmp_path, "a.pdb", pdb(PEPTIDE[:-1])), saved(tmp_path, "b.pdb", pdb(*FRAMES))
    with pytest.raises(molgauge.UsageError, match=f"{len(PEPTIDE)} atoms, and the structure {len(PEPTIDE) - 1}"):
        molgauge.run("sasa", structure, trajectory=Path(frames))

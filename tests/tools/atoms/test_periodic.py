"""Molecules and complexes across a periodic box."""

import numpy as np
import pytest

import molgauge
from molgauge.tools.atoms import read_atoms
from tests.structures import (
    Atom,
    cell,
    centres,
    dimer,
    gro,
    moved,
    pdb,
    protein,
    saved,
    water,
    wrapped,
    xyz_text,
    zigzag,
)

FIRST, SECOND = dimer()
SHAPES = {
    "cube": np.eye(3),
    "dodecahedron": np.array([[1, 0, 0], [0, 1, 0], [0.5, 0.5, 0.5**0.5]]),
    "octahedron": np.array([[1, 0, 0], [1 / 3, 8**0.5 / 3, 0], [-1 / 3, 2**0.5 / 3, 6**0.5 / 3]]),
}


def assert_whole(path, atoms):
    xyz = read_atoms(path).xyz
    np.testing.assert_allclose(xyz - xyz[0], centres(atoms) - atoms[0].xyz, atol=1e-3)


@pytest.mark.parametrize("suffix", ["pdb", "gro", "xyz"])
def test_a_bonded_pair_across_a_face(tmp_path, suffix):
    pair = [Atom(f"C{k}", "ETH", 1, (x, 5, 5), "C") for k, x in enumerate([0.75, 19.25])]
    lattice = 'Lattice="20 0 0 0 20 0 0 0 20"'
    text = {"pdb": pdb(pair, head=cell(20)), "gro": gro(pair, 20 * np.eye(3)), "xyz": xyz_text(pair, lattice)}[suffix]
    path = saved(tmp_path, f"a.{suffix}", text)
    assert molgauge.run("rg", path)["rg"][0] == pytest.approx(0.75)
    assert molgauge.run("rg", path, ignore_box=True)["rg"][0] == pytest.approx(9.25)


@pytest.mark.parametrize("head", [cell(1), cell(20, "P 21 21 21"), "EXPDTA    X-RAY DIFFRACTION\n" + cell(20)])
def test_a_placeholder_or_a_crystal_cell_is_no_box(tmp_path, head):
    atoms = FIRST + moved(SECOND, [60, 0, 0])
    assert_whole(saved(tmp_path, "a.pdb", pdb(atoms, head=head)), atoms)


@pytest.mark.parametrize("edge", [62, 75, 150])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_dimer_is_put_together_however_it_was_wrapped(tmp_path, shape, edge):
    box, rng = edge * SHAPES[shape], np.random.default_rng(0)
    for _ in range(3):
        atoms = moved(FIRST + SECOND, rng.uniform(0, edge, 3))
        assert_whole(saved(tmp_path, "a.gro", gro(wrapped(atoms, box), box)), atoms)
        apart = FIRST + moved(SECOND, rng.integers(-2, 3, 3) @ box)
        assert_whole(saved(tmp_path, "b.gro", gro(apart, box)), atoms)


def test_long_molecules_that_touch_at_their_ends_stay_so(tmp_path):
    """Their centres are nearer through the box's face than where they touch."""
    atoms, box = zigzag(30) + zigzag(30, (33, 4.5, 0), 11), np.diag([50.0, 40, 40])
    atoms = zigzag(30) + [
        atom._replace(xyz=(38.5 + 0.7 * k, atom.xyz[1], 1.0 * k)) for k, atom in enumerate(atoms[30:])
    ]
    assert_whole(saved(tmp_path, "a.gro", gro(wrapped(atoms, box), box)), atoms)


def test_a_box_drawn_tightly_round_a_molecule_changes_nothing(tmp_path):
    atoms = protein(residues=8)
    assert_whole(saved(tmp_path, "a.gro", gro(atoms, np.diag(np.ptp(centres(atoms), axis=0)))), atoms)


@pytest.mark.parametrize("per_residue", [3, 30, 1000])
def test_each_chain_of_a_melt_has_a_row(tmp_path, per_residue):
    """The chains are longer than the box."""
    box, chains = 25 * np.eye(3), []
    for k in range(4):
        chain = zigzag(30, (7 * k, 6 * k, 0), 1 + k * (30 // per_residue), per_residue=per_residue)
        chains += [
            atom._replace(xyz=np.array([[0.96, 0, -0.28], [0, 1, 0], [0.28, 0, 0.96]]) @ atom.xyz) for atom in chain
        ]
    melt = wrapped(chains, box) + water((3, 3, 20), 99)
    rows = molgauge.run("rg", saved(tmp_path, "melt.gro", gro(melt, box)), per="chain")
    alone = molgauge.run("rg", saved(tmp_path, "one.gro", gro(zigzag(30))))
    assert rows["molecule"].tolist() == [1, 2, 3, 4] and rows["atoms"].tolist() == [30] * 4
    np.testing.assert_allclose(rows["rg"], alone["rg"][0], atol=1e-3)
    np.testing.assert_allclose(rows["end_to_end"], np.hypot(1.2 * 29, 0.85), atol=1e-3)


def test_each_chain_of_beads_has_a_row(tmp_path):
    atoms = [
        Atom("EO", "PEO", 1 + 10 * c + k, (3.3 * k, 9 * c, 3.0 * k), chain=" ") for c in range(3) for k in range(10)
    ]
    box = np.diag([30.0, 30, 40])
    rows = molgauge.run("rg", saved(tmp_path, "a.gro", gro(wrapped(atoms, box), box)), per="chain", masses="equal")
    np.testing.assert_allclose(rows["end_to_end"], [9 * np.hypot(3.3, 3.0)] * 3)


def test_the_ends_of_a_molecule_do_not_depend_on_the_order_of_its_atoms(tmp_path):
    chain = zigzag(12)
    shuffled = [chain[k] for k in np.random.default_rng(0).permutation(12)]
    rows = molgauge.run("rg", saved(tmp_path, "a.xyz", xyz_text(shuffled)), per="chain")
    assert rows["end_to_end"].tolist() == pytest.approx([np.hypot(1.2 * 11, 0.85)])


def test_a_chain_with_a_missing_loop_is_one_molecule_from_first_to_last_alpha_carbon(tmp_path):
    atoms = [atom for atom in FIRST if not 20 < atom.number - FIRST[0].number < 30]
    alphas = centres([atom for atom in atoms if atom.name == "CA"])
    for name, text in ("a.pdb", pdb(atoms)), ("a.gro", gro(atoms)):
        rows = molgauge.run("rg", saved(tmp_path, name, text), per="chain")
        assert rows["end_to_end"].tolist() == pytest.approx([np.linalg.norm(alphas[0] - alphas[-1])])


def test_unnamed_chains_are_numbered(tmp_path):
    rows = molgauge.run("sasa", saved(tmp_path, "a.gro", gro(FIRST + SECOND)), per="chain", buried="1:2")
    assert rows["chain"].tolist() == ["1", "2"] and (rows["buried"] > 10).all()


def test_small_molecules_surround_the_protein_wherever_the_box_cuts(tmp_path):
    box, middle = 45 * np.eye(3), centres(FIRST).mean(axis=0)
    grid = [middle + 5.0 * (np.array([x, y, 4]) - 4) for x in range(9) for y in range(9)]
    free = [at for at in grid if np.linalg.norm(centres(FIRST) - at, axis=1).min() > 5]
    sheet = [atom for k, at in enumerate(free) for atom in zigzag(3, at, 500 + k, "LIP")]
    areas = []
    for shift in [0, 0, 0], [11, 19, 3], [30, 7, 25]:
        path = saved(tmp_path, "a.gro", gro(wrapped(moved(FIRST + sheet, shift), box), box))
        areas += molgauge.run("sasa", path, ligands=True, select="polymer")["area"].tolist()
    whole = molgauge.run("sasa", saved(tmp_path, "a.gro", gro(FIRST + sheet)), ligands=True, select="polymer")
    assert areas == pytest.approx([whole["area"][0]] * 3, abs=0.01)


def test_beads_in_side_groups_stay_with_their_chain(tmp_path):
    offsets = {"B": (0, 0, 0), "R1": (0, 2.7, 0), "R2": (1, 5.2, 0), "R3": (0, 7.5, 1)}
    atoms = [
        Atom(name, "PS", 1 + 8 * c + k, np.add(at, (3.0 * k, 0, 20 * c)), chain=" ")
        for c in range(2)
        for k in range(8)
        for name, at in offsets.items()
    ]
    assert molgauge.run("rg", saved(tmp_path, "a.gro", gro(atoms)), per="chain", masses="equal")["atoms"].tolist() == [
        32,
        32,
    ]


def test_what_is_bonded_to_a_chain_is_part_of_its_molecule(tmp_path):
    last = max(FIRST, key=lambda atom: atom.xyz[0])
    path = saved(tmp_path, "a.gro", gro(FIRST + zigzag(12, np.add(last.xyz, [1.4, 0, 0]), 900)))
    assert molgauge.run("rg", path, per="chain")["atoms"].tolist() == [len(FIRST)]
    assert molgauge.run("rg", path, per="chain", ligands=True)["atoms"].tolist() == [len(FIRST) + 12]

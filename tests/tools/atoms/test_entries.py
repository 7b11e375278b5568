"""Real entries, with the counts and totals that independent programs give."""

import csv
import gzip

import numpy as np
import pytest

import molgauge
from molgauge.tools.atoms import read_atoms
from tests.data import data_file
from tests.structures import Atom, gro, saved

TOTALS = {
    "1ubq.pdb": 4871.1748,
    "1ubq.cif": 4871.1748,
    "1d3z.pdb.gz": 5084.0383,
    "1A8O.pdb": 4668.8813,
    "1a0q.pdb.gz": 19181.9519,
    "4i39.cif.gz": 6428.3822,
    "4p5j.cif.gz": 13635.8395,
    "adk_open.pdb.gz": 11753.8535,
    "1aon.cif.gz": 329340.2855,
}
EVERYTHING = {"ligands": True, "ions": True, "water": True, "hydrogens": True}


def entry(name):
    return data_file(f"entries/{name}")


def test_every_entry_has_its_count_of_atoms_and_frames():
    with entry("SOURCES.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            path, frames = entry(row["file"]), {"all_models": True}
            if path.suffix in (".xtc", ".dcd"):
                pytest.importorskip("MDAnalysis")
                path, frames = path.with_suffix(".pdb.gz"), {"trajectory": path}
            expected = [int(row["heavy_polymer_atoms_first_model_first_altloc"])] * int(row["models"])
            assert molgauge.run("rg", path, **frames)["atoms"].tolist() == expected, row["file"]


@pytest.mark.parametrize("name", TOTALS)
def test_totals(name):
    assert molgauge.run("sasa", entry(name), radii="bondi")["area"][0] == pytest.approx(TOTALS[name], abs=1e-4)


def test_the_default_radii_are_protor():
    assert molgauge.run("sasa", entry("1ubq.pdb"))["area"][0] == pytest.approx(4804.6340, abs=1e-4)


def test_a_placeholder_cell_is_no_box():
    pytest.importorskip("MDAnalysis")
    assert molgauge.run("rg", entry("1l2y.pdb.gz"), trajectory=entry("1l2y.xtc"))["rg"][0] == pytest.approx(
        7.261, abs=5e-4
    )


@pytest.mark.parametrize("name", ["1ubq.pdb", "1A8O.pdb", "1d3z.pdb.gz", "1igy.pdb.gz", "4p5j.pdb.gz", "5ugo.pdb.gz"])
def test_pdb_and_mmcif_agree(name):
    first, second = (molgauge.run("sasa", entry(each), per="residue") for each in (name, name.replace("pdb", "cif")))
    assert first[["chain", "residue", "number", "insertion"]].equals(
        second[["chain", "residue", "number", "insertion"]]
    )
    np.testing.assert_allclose(first["area"], second["area"], atol=1e-9)


@pytest.mark.parametrize("name", ["1A8O.pdb", *(f"{code}.pdb.gz" for code in "1a0q 2jo4 4p5j 5ugo 5pti 19hc".split())])
def test_neither_element_columns_nor_the_header_are_needed(tmp_path, name):
    with (gzip.open if name.endswith(".gz") else open)(entry(name), "rt") as file:
        lines = [line[:66] + "\n" for line in file if line.startswith(("ATOM", "HETATM", "END"))]
    bare = saved(tmp_path, "bare.pdb", "".join(lines))
    for choice in {}, EVERYTHING:
        assert read_atoms(bare, **choice).elements.tolist() == read_atoms(entry(name), **choice).elements.tolist()


@pytest.mark.parametrize("name", ["2jo4.pdb.gz", "5ugo.pdb.gz", "1igy.pdb.gz"])
def test_chains_are_found_without_their_names(tmp_path, name):
    """These have caps, DNA strands beside a protein, and insertion codes, which GRO lacks too."""
    atoms = read_atoms(entry(name))
    rows = map(Atom, atoms.atom_names, atoms.residue_names, atoms.residue_numbers, atoms.xyz)
    named, unnamed = (
        molgauge.run("rg", path, per="chain") for path in (entry(name), saved(tmp_path, "a.gro", gro(list(rows))))
    )
    assert unnamed["atoms"].tolist() == named["atoms"].tolist()

from dataclasses import replace

import numpy as np
import pytest

import molgauge
from molgauge.catalog.surface.residues import traces
from molgauge.formats.proteins import bundled_proteins
from molgauge.tools.surface.learning.examples import Example
from molgauge.tools.surface.residue_areas import ResidueOptions, answer
from tests.structure_files import pdb_text

PROTEIN = bundled_proteins()[0]
ALPHAS = PROTEIN.atom_names == "CA"


def test_a_trace_and_its_full_structure_get_the_models_areas(tmp_path):
    (tmp_path / "trace.pdb").write_text(pdb_text(PROTEIN, ALPHAS))
    (tmp_path / "whole.pdb").write_text(pdb_text(PROTEIN))
    expected = molgauge.get("residue-sasa")(*traces.chains()[0][:2])
    for name in "trace.pdb", "whole.pdb":
        table = molgauge.run("residue-sasa", tmp_path / name)
        np.testing.assert_allclose(table.area, expected, atol=1e-3)
    assert table.number.tolist() == PROTEIN.residue_numbers[ALPHAS].tolist()
    assert set(table.columns) <= set(molgauge.run("sasa", tmp_path / name, per="residue").columns)
    for per in "chain", "total":
        (row,) = molgauge.run("residue-sasa", tmp_path / name, per=per).itertuples()
        assert (row.residues, row.area) == (len(expected), pytest.approx(expected.sum()))


def test_modified_unknown_and_incomplete_residues_are_told_of(tmp_path):
    names, numbers = PROTEIN.residue_names.copy(), np.unique(PROTEIN.residue_numbers)
    for number, name in zip(numbers[1:], ("MSE", "SEP", "UNK"), strict=False):
        names[PROTEIN.residue_numbers == number] = name
    kept = ~(ALPHAS & (PROTEIN.residue_numbers == numbers[9]))
    (tmp_path / "odd.pdb").write_text(pdb_text(replace(PROTEIN, residue_names=names), kept))
    *notes, rows = answer(tmp_path / "odd.pdb", ResidueOptions(), lambda ca_xyz, types: types)
    assert rows["area"][1:4].tolist() == [12, 15, 0]
    assert rows["residue"][1:4].tolist() == ["MSE", "SEP", "UNK"]
    assert "took 2 residues (MSE, SEP) for their parents and 1 residue (UNK) of unknown type for ALA" in notes
    assert any(note.startswith("left out 1 residue") for note in notes)


def test_a_file_with_no_protein_is_refused(tmp_path):
    (tmp_path / "co.xyz").write_text("2\n\nC 0 0 0\nO 1.1 0 0\n")
    with pytest.raises(ValueError, match="no protein"):
        list(answer(tmp_path / "co.xyz", ResidueOptions(), None))


@pytest.mark.slow
def test_files_are_judged_by_their_own_exact_areas(project, tmp_path):
    (tmp_path / "cut.pdb").write_text(pdb_text(PROTEIN, slice(500)))
    record = molgauge.check("residue-sasa", "cpu", inputs=tmp_path / "cut.pdb", input_only=True)
    assert record.passed, molgauge.summary(record)
    xyz, types, exact = Example.of_protein(PROTEIN).part(np.arange(len(PROTEIN.xyz)) < 500).trace()
    error = np.abs(molgauge.get("residue-sasa")(xyz, types) - exact).mean()
    assert record.implementations[0]["files"]["mean_error"] == pytest.approx(error, 1e-4)

import numpy as np
import pytest

import molgauge
from molgauge.catalog.surface.residues import traces
from molgauge.formats.proteins import bundled_proteins
from tests.structure_files import pdb_text

pytest.importorskip("gemmi")
pytest.importorskip("torch")

TINY = {"width": 24, "pair_width": 8, "stages": 1, "layers": 1, "batch": 50, "peak_rate": 0.02}


@pytest.fixture(scope="module")
def structures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("structures")
    for protein in bundled_proteins()[:10]:
        (folder / f"{protein.name}.pdb").write_text(pdb_text(protein))
    (folder / "bad.pdb").write_text("no atoms\n")
    return folder


@pytest.fixture(scope="module")
def trained(structures, tmp_path_factory):
    return molgauge.train("calpha", structures, tmp_path_factory.mktemp("model"), epochs=12, settings=TINY)


def test_a_trained_folder_is_a_target(trained):
    assert list(trained.skipped) == ["bad.pdb"]
    assert list(trained.scores) == ["validation"]
    xyz, types, exact = traces.chains()[20]
    errors = molgauge.get("residue-sasa", str(trained.folder))(xyz, types) - exact
    assert np.abs(errors).mean() < 0.7 * np.abs(exact - exact.mean()).mean()
    with pytest.raises(molgauge.UsageError, match="does not compute rg"):
        molgauge.check("rg", trained.folder)
    with pytest.raises(molgauge.UsageError, match="holds no trained model"):
        molgauge.check("residue-sasa", str(trained.folder / "corpus"))


@pytest.mark.slow
def test_a_trained_folder_is_checked_and_run(project, structures, trained):
    record = molgauge.check("residue-sasa", trained.folder, seed=0)
    assert record.passed, molgauge.summary(record)
    table = molgauge.run("residue-sasa", structures / "3a4rA.pdb", using=trained.folder)
    np.testing.assert_allclose(table.area, molgauge.get("residue-sasa", str(trained.folder))(*traces.chains()[0][:2]))


def test_the_command_in_the_card_resumes_and_scores_the_test(trained):
    import shlex

    from typer.testing import CliRunner

    from molgauge.cli import app

    (command,) = (line for line in trained.card.splitlines() if line.startswith("    molgauge train"))
    result = CliRunner().invoke(app, [*shlex.split(command)[1:], "--test"])
    assert result.exit_code == 1  # for the bad file
    assert "skipped bad.pdb" in result.stderr
    assert "| test" in result.stdout
    assert result.stdout.partition("## Data")[2] == trained.card.partition("## Data")[2]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"model": "calhpa"}, "Did you mean 'calpha'"),
        ({"data": "nowhere"}, "there is no nowhere"),
        ({"epochs": 0}, "epochs must be above 0"),
        ({"device": "gpu"}, "cpu, cuda"),
        ({"device": "cuda:99"}, "there is no device"),
        ({"settings": {"widht": 3}}, "Did you mean 'width'"),
        ({"settings": {"width": "wide"}}, "of the type int"),
        ({"settings": {"width": -1}}, "must be from 1"),
    ],
)
def test_a_wrong_call_is_refused_before_any_work(structures, tmp_path, call, message):
    with pytest.raises(molgauge.UsageError, match=message):
        molgauge.train(**{"model": "calpha", "data": structures, "out": tmp_path / "out"} | call)
    assert not (tmp_path / "out" / "corpus").exists()

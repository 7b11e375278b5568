import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import molgauge
from molgauge import NotTestable, Run
from molgauge.catalog.surface.study import census, claims, errors, neural_sasa, traditional
from molgauge.catalog.surface.study.intervals import over_groups
from molgauge.engine.conduct import Conduct
from molgauge.formats.proteins import bundled_proteins
from molgauge.tools.surface.learning.corpus import bundled_corpus
from tests.structure_files import pdb_text

DOCS = Path(__file__).parents[3] / "docs"


class Memory(dict):
    save, load = dict.__setitem__, dict.get

    def __init__(self, root):
        self.root = root

    def folder(self, name):
        (self.root / name).mkdir(parents=True, exist_ok=True)
        return self.root / name


def conducted(scale, data, store, budget=None, progress=lambda activity, done: None):
    return Conduct(neural_sasa, scale, 0, data, progress, store, budget).results()


def by_text(entry):
    return {claim["claim"]: claim for claim in entry["claims"]}


def table(entry, name):
    (found,) = (each for each in entry["tables"] if each["name"] == name)
    return pd.DataFrame(found["rows"], columns=found["columns"]).set_index(found["columns"][0])


def write_structures(folder, count):
    folder.mkdir(parents=True)
    for protein in bundled_proteins()[:count]:
        (folder / f"{protein.name}.pdb").write_text(pdb_text(protein))


def test_the_declaration_does_not_import_torch():
    code = "import sys, molgauge.catalog.surface.study; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=DOCS.parent, check=False).returncode == 0


def test_without_torch_or_peers_the_other_claims_are_tested(monkeypatch, tmp_path):
    for module in "torch", *(need.module for need in traditional.NEEDS):
        monkeypatch.setitem(sys.modules, module, None)
    entry = conducted("quick", None, Memory(tmp_path))
    assert entry.get("status", "done") == "done", entry["reason"]
    found = by_text(entry)
    training = np.concatenate([example.areas for example in bundled_corpus().split().train])
    assert found["Mean area of an atom"]["measured"] == pytest.approx(training.mean())
    assert found["Atoms with no area"]["measured"] == pytest.approx(100 * np.mean(training == 0), abs=0.05)
    assert "pip install" in found["MAE of an atom"]["reason"]
    assert sum(claim["measured"] is not None for claim in entry["claims"]) == 11
    decided = [text for text, claim in found.items() if claim["verdict"].endswith("reproduced")]
    assert decided == ["That 14.8 Å² is 2.3% of a batch's area"]
    assert [len(entry[key]) for key in ("tables", "figures")] == [3, 2]


@pytest.mark.parametrize(("files", "reason"), [(None, "give --data"), (0, "no files that end"), (2, "only 2")])
def test_full_says_what_is_wrong_with_the_data(tmp_path, files, reason):
    if files is not None:
        write_structures(tmp_path / "proteins", files)
    with pytest.raises(NotTestable, match=reason):
        neural_sasa("full", data=None if files is None else tmp_path)


def test_the_census_counts_neighbours_and_residues():
    (example,) = corpus = bundled_corpus().subset([0])
    found = census.census(corpus)
    distances = np.linalg.norm(example.xyz[:, None] - example.xyz, axis=2)
    counts = (distances < example.radii[:, None] + example.radii + 2.8).sum(axis=1) - 1
    assert found["held"][30] == pytest.approx(100 * example.areas[counts <= 30].sum() / example.areas.sum())
    residues = found["areas"].loc[["hydrophilic", "hydrophobic"]]
    assert residues.number @ residues["mean"] == pytest.approx(example.areas.sum())
    assert residues["mean"].is_monotonic_decreasing


def test_errors_of_a_model_that_is_off_by_a_known_amount():
    corpus = bundled_corpus().subset(range(4))
    model = SimpleNamespace(compare=lambda network, example: (example.areas + 0.25, example.areas))
    found = errors.errors_on(corpus, model, None)
    assert [found[name] for name in ("MAE", "RMSE", "bias", "batch error")] == pytest.approx([0.25, 0.25, 0.25, 250])
    assert list(found["by area"]) == pytest.approx([0.25] * len(found["by area"]))
    assert list(found["proteins"].percent) == pytest.approx([25 * len(e.areas) / e.areas.sum() for e in corpus])


def test_relatives_do_not_narrow_an_interval():
    values = np.repeat(np.random.default_rng(0).normal(size=20), 25)
    related, unrelated = (
        over_groups(pd.DataFrame({"group": groups, "x": values}), lambda rows: rows.x.mean())
        for groups in (np.arange(500) // 25, np.arange(500))
    )
    assert (related.high - related.low) / (unrelated.high - unrelated.low) == pytest.approx(5, rel=0.25)


def test_a_pattern_is_judged_only_for_a_network_that_has_learned():
    (claim,) = (each for each in claims.CLAIMS if each.text.startswith("Fall in MAE"))
    results = {"learning-curve": pd.DataFrame({"atoms": [1e4, 1e6], "MAE": [1.0, 0.5]})}
    trainings = pd.DataFrame({"items": [10**6], "epochs": [20.0]}, index=["atoms"])
    assert claim.measure(results | {"trainings": trainings}) == pytest.approx(0.25)
    with pytest.raises(NotTestable, match="2,000,000 atoms"):
        claim.measure(results | {"trainings": trainings.assign(epochs=2.0)})


def test_epochs_follow_what_is_left_of_the_budget():
    pytest.importorskip("torch")
    from molgauge.catalog.surface.study.training import Trainer

    split, model = bundled_corpus().split(), SimpleNamespace(name="m")
    epoch = split.train.atoms.sum() * 1e-4
    trainer = Trainer(Run(0), split, 0, 30 * epoch, paces={"m": 1e-4}, spent=10 * epoch)
    assert [trainer.epochs_for(model, split.train, share) for share in (0.5, 50)] == [10, 100]


@pytest.mark.slow
def test_quick(project):
    pytest.importorskip("torch")
    record = molgauge.reproduce("neural-sasa", out="report")
    (entry,) = record.studies
    assert (record.exit_status, len(entry["figures"]), len(entry["tables"])) == (0, 6, 9)
    found = by_text(entry)
    # One epoch beats the best constant, whose MAE is 7 Å², and must not pass for the paper's training.
    assert found["MAE of an atom"]["measured"] < 6
    assert found["MAE of an atom"]["verdict"].startswith("inconclusive")
    assert found["Bias of a protein's total"]["verdict"] == "not testable"
    assert "reproduced" not in {claim["verdict"] for claim in entry["claims"]}
    assert table(entry, "unfolding")["mean area, Å²"].is_monotonic_increasing


@pytest.mark.slow
def test_full_on_a_folder_of_structures_resumes(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from molgauge.catalog.surface.study import scales

    monkeypatch.setitem(scales.SIZES, "full", scales.Size(3600, 100, 2, 1, 1, (100, 1000), 1))
    write_structures(tmp_path / "mine", 5)
    (tmp_path / "mine" / "bad.pdb").write_text("no atoms\n")
    store, seen = Memory(tmp_path / "kept"), []

    def interrupt(activity, done):
        if activity.startswith("atoms: "):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        conducted("full", tmp_path / "mine", store, 1, interrupt)
    entry = conducted("full", tmp_path / "mine", store, 1, lambda activity, done: seen.append(activity))
    assert entry.get("status", "done") == "done", entry["reason"]
    assert {activity.partition(":")[0] for activity in seen if "epoch" in activity} == {"atoms"}
    assert table(entry, "corpus").structures.sum() == 5
    assert "Files that could not be used: 1." in entry["findings"]
    assert any("against 100" in departure for departure in entry["departures"])


def test_the_kept_record_has_todays_claims():
    (kept,) = json.loads((DOCS / "neural-sasa" / "record.json").read_text(encoding="utf-8"))["studies"]
    terms = [(claim.text, claim.agreement) for claim in neural_sasa.claims]
    assert [(claim["claim"], claim["agreement"]) for claim in kept["claims"]] == terms

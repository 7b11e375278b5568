import csv
import gzip
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from molgauge.formats.proteins import bundled_proteins
from molgauge.reference.surface import exact
from molgauge.tools.surface.learning import homology
from molgauge.tools.surface.learning.corpus import Corpus, bundled_corpus, prepared
from tests.structure_files import pdb_text

pytest.importorskip("gemmi")


def written(folder, count):
    folder.mkdir(exist_ok=True)
    for protein in bundled_proteins()[:count]:
        (folder / f"{protein.name}.pdb").write_text(pdb_text(protein))
    return folder


def test_a_folder_is_labelled_exactly_and_bad_files_are_named(tmp_path):
    folder, first = written(tmp_path / "in", 3), bundled_proteins()[0]
    (folder / "deeper").mkdir()
    (folder / "deeper" / "COPY.PDB.gz").write_bytes(gzip.compress(pdb_text(first).encode()))
    (folder / "empty.cif").touch()
    (folder / "trace.pdb").write_text(pdb_text(first, first.atom_names == "CA"))
    corpus = prepared(folder, tmp_path / "out")
    assert sorted(corpus.skipped) == ["empty.cif", "trace.pdb"]
    assert "too few for exact areas" in corpus.skipped["trace.pdb"]
    copy, original = (corpus.names.tolist().index(name) for name in ("deeper/COPY.PDB.gz", f"{first.name}.pdb"))
    assert corpus.groups[copy] == corpus.groups[original]
    assert corpus.size["groups"] == 3
    example = corpus[copy]
    np.testing.assert_array_equal(example.atom_names, first.atom_names)
    np.testing.assert_allclose(example.areas, exact.areas(first.xyz, example.radii, 1.4), atol=1e-5)
    assert example.trace().areas.sum() == pytest.approx(example.areas.sum())


def test_it_is_prepared_again_only_when_a_file_changes(tmp_path):
    folder, out, seen = written(tmp_path / "in", 3), tmp_path / "out", []
    before = prepared(folder, out)
    assert prepared(folder, out, progress=lambda *told: seen.append(told)).digest == before.digest
    assert prepared(out, tmp_path / "unused").digest == before.digest
    assert seen == []
    assert len(prepared(written(folder, 4), out)) == 4
    (out / "atoms.bin").write_bytes(b"cut")
    with pytest.raises(ValueError, match="cut short"):
        Corpus.open(out)


def test_neither_a_corpus_in_use_nor_anothers_files_are_replaced(tmp_path):
    folder, out = written(tmp_path / "in", 3), tmp_path / "out"
    before = prepared(folder, out)
    with pytest.raises(ValueError, match="other data"):
        prepared(written(folder, 4), out, in_use=True)
    assert Corpus.open(out).digest == before.digest
    (out / "corpus.json").unlink()
    with pytest.raises(ValueError, match="no part of a prepared corpus"):
        prepared(folder, out)


def test_a_table_of_other_groups_is_not_taken_for_relatives(tmp_path):
    folder = written(tmp_path / "in", 3)
    (folder / "assay.csv").write_text("file,group\n" + "".join(f"{file.name},control\n" for file in folder.iterdir()))
    assert prepared(folder, tmp_path / "out").size["groups"] == 3


def test_memory_does_not_grow_with_the_corpus(tmp_path):
    def peak(copies):
        folder = tmp_path / str(copies)
        folder.mkdir(exist_ok=True)
        for number in range(copies):
            (folder / f"{number}.pdb").write_text(text)
        (folder / "groups.csv").write_text("file,group\n" + "".join(f"{n}.pdb,{n}\n" for n in range(copies)))
        tracemalloc.start()
        assert sum(len(example.xyz) for example in prepared(folder, folder / "out")) == copies * 609
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    text = pdb_text(bundled_proteins()[0])
    peak(1)
    assert peak(30) - peak(5) < 25 * 609 * 8  # less than one number for each further atom


def test_a_table_gives_the_groups_and_sequences_fill_its_gaps(tmp_path):
    folder = written(tmp_path / "in", 4)
    a, b, c, d = sorted(file.name for file in folder.iterdir())
    with (folder / "SOURCES.tsv").open("w", encoding="utf-8-sig", newline="") as table:
        csv.writer(table, delimiter="\t").writerows([("split_group", "file"), (7, a), (8, b), (7, c), (9, d)])
    assert prepared(folder, tmp_path / "out").groups.tolist() == [0, 1, 0, 2]
    (folder / "unlisted.pdb").write_text((folder / b).read_text())
    assert prepared(folder, tmp_path / "out").groups.tolist() == [0, 1, 0, 2, 1]
    for text, message in ("name,family\n", "needs a first line"), ("file,group\nx.pdb,1\n", "lists none"):
        (tmp_path / "wrong.csv").write_text(text)
        with pytest.raises(ValueError, match=message):
            prepared(folder, tmp_path / "out", tmp_path / "wrong.csv")


@pytest.mark.parametrize("seed", range(5))
def test_the_split_keeps_groups_whole_and_large_ones_for_training(seed):
    groups = np.random.default_rng(seed).permutation(np.r_[np.zeros(200, int), np.arange(800) // 4 + 1])
    rows = np.arange(1000)
    corpus = replace(bundled_corpus(), names=rows.astype(str), groups=groups, atoms=rows, residues=rows, rows=rows)
    split = corpus.split(seed)
    assert [len(side) for side in split] == [800, 100, 100]
    assert sum(side.size["groups"] for side in split) == 201
    assert 0 in split.train.groups
    assert split.test.names.tolist() == corpus.split(seed).test.names.tolist() != corpus.split(9).test.names.tolist()


def test_three_groups_are_enough_and_two_are_not():
    assert [len(side) for side in bundled_corpus().subset([0, 1, 2]).split()] == [1, 1, 1]
    with pytest.raises(ValueError, match="form only 2"):
        bundled_corpus().subset([0, 0, 1]).split()


def test_relatives_are_found_through_mutations_gaps_and_cuts():
    rng = np.random.default_rng(0)
    parents = [example.trace().residue_types for example in bundled_corpus()]

    def relative(codes):
        mutated = np.where(rng.random(len(codes)) < 0.4, rng.integers(20, size=len(codes)), codes)
        return np.r_[rng.integers(20, size=30), mutated[5:40], mutated[44:]]

    families = homology.families([each.astype(np.uint8).tobytes() for each in parents + list(map(relative, parents))])
    assert families[:49].tolist() == families[49:].tolist()
    assert len(set(families)) == 49


def test_the_scores_are_blosum62():
    matrix = pytest.importorskip("biotite.sequence.align").SubstitutionMatrix.std_protein_matrix()
    theirs = [[matrix.get_score(a, b) for b in homology.LETTERS] for a in homology.LETTERS]
    assert homology.scores()[:20, :20].tolist() == theirs

"""Labelled structures on disk, read one at a time, and their split by homology group.

    corpus = prepared(Path("structures"), Path("out/corpus"))    # or Corpus.open(FOLDER), or bundled_corpus()
    train, validation, test = corpus.split()                     # each a Corpus
    for example in train: ...                                    # each an `Example`; train[3] is one
    train.subset(range(100))                                     # a smaller Corpus

A prepared folder has `atoms.bin`, a record of the type `ATOM` for each atom, and the index `corpus.json`. The records
are read, never mapped, so only the index stays in memory: about 200 bytes for each structure.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from molgauge.atomic import replacing, write_atomically
from molgauge.formats.proteins import bundled_proteins
from molgauge.formats.structure import SUFFIXES
from molgauge.reference.arrays import Indices
from molgauge.tools.surface.learning.examples import Example
from molgauge.tools.surface.learning.groups import grouped, sequences, table_beside, tabled_groups

FORMAT_VERSION = 1
INDEX, ATOMS = "corpus.json", "atoms.bin"
ATOM = np.dtype(
    [
        *[("xyz", "<f8", 3), ("radii", "<f8"), ("areas", "<f4")],
        *[("elements", "S2"), ("atom_names", "S5"), ("residue_names", "S5"), ("residues", "<i4"), ("chains", "<i4")],
    ]
)
_READ_AS = {"f": np.float64, "i": np.intp, "S": np.str_}
HELD_OUT = 0.1  # of the structures, for validation, and as many for the test
LARGE_GROUP = 0.02  # of the structures: one such family would dominate a held-out score

Progress = Callable[[str, float], None]  # (what is being done, the fraction of it behind)


def quietly(activity: str, done: float) -> None:
    """Show no progress."""


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Each array has a row for each structure."""

    names: NDArray[np.str_]
    groups: Indices  # relatives have the same number
    atoms: Indices  # how many it has
    residues: Indices
    rows: Indices  # its place in the whole corpus
    read: Callable[[int], Example]  # by that place
    grouping: str  # how the groups were found, in words
    digest: str  # of the whole corpus's atoms and groups
    skipped: Mapping[str, str] = field(default_factory=dict)  # bad file → reason

    @classmethod
    def open(cls, folder: Path) -> Self:
        index = _index(folder)
        names, groups, atoms, residues = (np.array(index[key]) for key in ("names", "groups", "atoms", "residues"))
        file = (folder / ATOMS).resolve()
        if not file.is_file() or file.stat().st_size != atoms.sum() * ATOM.itemsize:
            raise ValueError(f"{folder / ATOMS} is missing or cut short: delete {folder}, and prepare it again")
        read = partial(_stored, file, names, np.append(0, np.cumsum(atoms)))
        about = index["grouping"], index["digest"], index["skipped"]
        return cls(names, groups, atoms, residues, np.arange(len(names)), read, *about)

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, position: int) -> Example:
        return self.read(int(self.rows[position]))

    def __iter__(self) -> Iterator[Example]:
        return map(self.read, self.rows.tolist())

    def subset(self, positions: Iterable[int]) -> Self:
        kept = np.fromiter(positions, np.intp)
        arrays = {name: getattr(self, name)[kept] for name in ("names", "groups", "atoms", "residues", "rows")}
        return replace(self, **arrays)

    def split(self, seed: int = 0) -> "Split":
        """Deal whole groups at random, 80/10/10 by structures. Large groups are held out only for want of others."""
        if seed < 0:
            raise ValueError(f"the seed of the split must be 0 or more, not {seed}")
        _, group_of, sizes = np.unique(self.groups, return_inverse=True, return_counts=True)
        if len(sizes) < 3:
            raise ValueError(
                f"training, validation and the test each need a group of unrelated structures, but the "
                f"{len(self)} structures form only {len(sizes)}, by {self.grouping}"
            )
        order = np.random.default_rng(seed).permutation(len(sizes))
        large = sizes > max(1, LARGE_GROUP * len(self))
        order = order[np.argsort((sizes * large)[order], kind="stable")]
        held_out = []
        for sides_to_come in 2, 1:
            count = 1 + np.abs(np.cumsum(sizes[order[:-sides_to_come]]) - HELD_OUT * len(self)).argmin()
            held_out.append(order[:count])
            order = order[count:]
        return Split(*(self.subset(np.flatnonzero(np.isin(group_of, side))) for side in (order, *held_out[::-1])))

    @property
    def size(self) -> dict[str, int]:
        counts = {"structures": len(self), "groups": len(np.unique(self.groups))}
        return counts | {"residues": int(self.residues.sum()), "atoms": int(self.atoms.sum())}


class Split(NamedTuple):
    train: Corpus
    validation: Corpus
    test: Corpus


@cache
def bundled_corpus() -> Corpus:
    """Return the bundled proteins, in memory."""
    examples = [Example.of_protein(protein) for protein in bundled_proteins()]
    names, atoms, residues = (np.array(column) for column in zip(*map(_entry, examples), strict=True))
    groups, grouping = grouped(names.tolist(), [sequences(example) for example in examples], {})
    return Corpus(names, groups, atoms, residues, np.arange(len(names)), examples.__getitem__, grouping, "bundled")


def prepared(
    structures: Path, folder: Path, groups: Path | None = None, progress: Progress = quietly, in_use: bool = False
) -> Corpus:
    """Label every structure under `structures` into `folder`, unless that is done and no file has changed.

    `groups` is a table of homology groups: see the module `groups`. Bad files are listed in the result's `skipped`. If
    `structures` is a prepared corpus itself, it is only opened. A corpus that is `in_use` is never replaced by another.
    """
    if (structures / INDEX).is_file() and (structures / ATOMS).is_file():
        if groups:
            raise ValueError(f"{structures} is a prepared corpus, which has its groups already")
        return Corpus.open(structures)
    files = _structure_files(structures)
    table = groups or table_beside(structures)
    given = tabled_groups(table, list(files)) if table else {}
    stamps = [(name, file.stat().st_size, file.stat().st_mtime_ns) for name, file in files.items() if file.exists()]
    source = hashlib.sha256(repr((stamps, given)).encode()).hexdigest()
    earlier = _index(folder) if (folder / INDEX).is_file() else None
    if earlier and earlier["source"] == source:
        return Corpus.open(folder)
    if not earlier and (folder / ATOMS).exists():
        raise ValueError(f"{folder / ATOMS} is no part of a prepared corpus: delete it, or name another folder")

    folder.mkdir(parents=True, exist_ok=True)
    entries, chains, skipped, digest = [], [], {}, hashlib.sha256()
    with replacing(folder / ATOMS, alone=True) as stream:
        for position, (name, file) in enumerate(files.items()):
            progress(f"labelling {name}", position / len(files))
            try:
                example = Example.of_file(file)
                records = _records(example)
            except (ValueError, OSError) as error:
                skipped[name] = str(error)
                continue
            stream.write(records.tobytes())
            digest.update(example.xyz.tobytes())
            entries.append(_entry(replace(example, name=name)))
            chains.append(sequences(example))
        if not entries:
            first = next(iter(skipped))
            raise ValueError(f"none of the {len(files)} files in {structures} can be used; {first}: {skipped[first]}")
        progress("finding relatives", 1.0)
        names, atoms, residues = zip(*entries, strict=True)
        numbers, grouping = grouped(names, chains, given, table.name if table else "")
        digest.update(numbers.tobytes())
        if in_use and earlier and earlier["digest"] != digest.hexdigest():
            raise ValueError(
                f"{folder.parent} holds a training with other data: repeat its command, or name another folder"
            )
        (folder / INDEX).unlink(missing_ok=True)  # so that it never describes other atoms
    index = {"version": FORMAT_VERSION, "source": source, "digest": digest.hexdigest(), "grouping": grouping}
    columns = {"names": names, "groups": numbers.tolist(), "atoms": atoms, "residues": residues}
    write_atomically(folder / INDEX, json.dumps(index | columns | {"skipped": skipped}))
    return Corpus.open(folder)


def _structure_files(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder of structures" if folder.exists() else f"there is no {folder}")
    files = {
        file.relative_to(folder).as_posix(): file
        for file in sorted(folder.rglob("*"))
        if file.name.lower().removesuffix(".gz").endswith(SUFFIXES) and not file.name.startswith(".")
    }
    if not files:
        raise ValueError(f"{folder} has no files that end in {', '.join(SUFFIXES)}, with or without .gz")
    return files


def _entry(example: Example) -> tuple[str, int, int]:
    return example.name, len(example.xyz), int(example.residues[-1]) + 1


def _records(example: Example) -> NDArray[np.void]:
    records = np.empty(len(example.xyz), ATOM)
    for name, column in example.columns.items():
        records[name] = column
    return records


def _stored(file: Path, names: NDArray[np.str_], starts: Indices, row: int) -> Example:
    records = np.fromfile(file, ATOM, starts[row + 1] - starts[row], offset=starts[row] * ATOM.itemsize)
    columns: dict[str, Any] = {name: records[name] for name in ATOM.names or ()}
    return Example(str(names[row]), **{name: each.astype(_READ_AS[each.dtype.kind]) for name, each in columns.items()})


def _index(folder: Path) -> dict[str, Any]:
    try:
        index = json.loads((folder / INDEX).read_bytes())
        version, _ = index["version"], index["source"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{folder / INDEX} is not the index of a prepared corpus: {error}") from None
    if version != FORMAT_VERSION:
        raise ValueError(f"{folder / INDEX} has format version {version}, not {FORMAT_VERSION}: prepare it again")
    return index

"""Which structures are relatives, and so must stay on one side of a split.

A table of groups is a TSV or CSV file with the columns `file` and `split_group` (or `group`). Without one, or if it
leaves files out, sequences are compared.
"""

import csv
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path, PurePosixPath

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from molgauge.formats.amino_acids import parent_codes
from molgauge.reference.arrays import Indices
from molgauge.tools.surface.learning.examples import Example

GROUP_COLUMNS = ("split_group", "group")
SHORTEST_SHARED_CHAIN = 10  # residues. A shorter one says nothing about the rest of its file

Chain = tuple[bytes, int]  # its residues' codes, with 20 for all but amino acids, and a hash of their names


def sequences(example: Example) -> set[Chain]:
    firsts = np.unique(example.residues, return_index=True)[1]
    names, chains = example.residue_names[firsts], example.chains[firsts]
    parts = np.split(names, np.flatnonzero(np.diff(chains)) + 1)
    long = [part for part in parts if len(part) >= SHORTEST_SHARED_CHAIN] or [names]
    return {((parent_codes(part) % 21).astype(np.uint8).tobytes(), hash(tuple(part.tolist()))) for part in long}


def table_beside(folder: Path) -> Path | None:
    """Return the table of groups in a folder, if it has one."""
    candidates = sorted(file for file in folder.iterdir() if file.suffix.lower() in (".tsv", ".csv") and file.is_file())
    tables = [file for file in candidates if _columns(file, GROUP_COLUMNS[:1])]  # a column "group" may mean anything
    if len(tables) > 1:
        raise ValueError(f"{folder} has several tables of groups, {tables[0].name} and {tables[1].name}: name one")
    return tables[0] if tables else None


def tabled_groups(table: Path, names: Sequence[str]) -> dict[str, str]:
    """Return the group of each file that the table lists, by its path within the folder or by its bare name."""
    if not table.is_file():
        raise ValueError(f"there is no table {table}")
    if not (columns := _columns(table)):
        raise ValueError(f"{table} needs a first line with the columns file and {' or '.join(GROUP_COLUMNS)}")
    delimiter, file_column, group_column = columns
    listed: dict[str, str] = {}
    with table.open(encoding="utf-8-sig", errors="replace", newline="") as stream:
        try:
            rows = list(csv.reader(stream, delimiter=delimiter))[1:]
        except csv.Error as error:
            raise ValueError(f"{table} cannot be read: {error}") from None
    for row in rows:
        if len(row) > max(file_column, group_column) and (group := row[group_column].strip()):
            name = PurePosixPath(row[file_column].strip()).as_posix()
            if listed.setdefault(name, group) != group:
                raise ValueError(f"{table} puts {name} in two groups, {listed[name]} and {group}")
    found = {name: listed.get(name) or listed.get(PurePosixPath(name).name, "") for name in names}
    if not any(found.values()):
        raise ValueError(f"{table} lists none of the structures, such as {names[0]}")
    return {name: group for name, group in found.items() if group}


def grouped(
    names: Sequence[str], chains: Sequence[set[Chain]], given: Mapping[str, str], table: str = ""
) -> tuple[Indices, str]:
    """Number the groups in the order of their first structures, and say how they were found."""
    marks: list[list[Hashable]] = [[given[name]] if name in given else [] for name in names]
    grouping = f"the table {table}"
    if unlisted := Counter(map(bool, marks))[False]:
        from molgauge.tools.surface.learning.homology import families

        distinct = sorted({codes for each in chains for codes, _ in each})
        family = dict(zip(distinct, families(distinct).tolist(), strict=True))
        for mark, each in zip(marks, chains, strict=True):
            # Chains of other residues are related only if they are the same.
            mark += [(family[codes],) if min(codes) < 20 else spelling for codes, spelling in each]
        grouping = f"{grouping}, which lacks {unlisted} files, and by sequence" if given else "similarity of sequence"
    relatives = DisjointSet(range(len(names)))
    first_with: dict[Hashable, int] = {}
    for structure, its_marks in enumerate(marks):
        for each_mark in its_marks:
            relatives.merge(structure, first_with.setdefault(each_mark, structure))
    numbers: dict[int, int] = {}
    return np.array([numbers.setdefault(relatives[each], len(numbers)) for each in range(len(names))]), grouping


def _columns(table: Path, titles: Sequence[str] = GROUP_COLUMNS) -> tuple[str, int, int] | None:
    """Return the delimiter, and the places of the two columns."""
    with table.open(encoding="utf-8-sig", errors="replace") as stream:
        line = stream.readline(100_000)
    delimiter = "\t" if "\t" in line else ","
    header = [cell.strip().strip('"').lower() for cell in line.split(delimiter)]
    group = next((name for name in titles if name in header), None)
    return (delimiter, header.index("file"), header.index(group)) if group and "file" in header else None

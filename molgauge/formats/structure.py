"""The atoms of one model, as arrays."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from molgauge.formats.amino_acids import STANDARD_NAMES

SUFFIXES = (".pdb", ".ent", ".cif", ".mmcif", ".pqr", ".gro", ".xyz")

Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]
Texts = NDArray[np.str_]


class Names(NamedTuple):
    residue: str
    atom: str
    element: str  # as in "Se"; empty if it is not known


class Kind(IntEnum):
    POLYMER = 0  # a protein or a nucleic acid
    LIGAND = 1  # any other molecule
    ION = 2
    WATER = 3


@dataclass(frozen=True, eq=False, repr=False)
class Structure:
    """Each array but `box` has a row for each atom, in the file's order. `structure[mask]` selects atoms."""

    xyz: NDArray[np.float64]  # [n, 3], in Å
    names: tuple[Names, ...]  # each once, since a large structure has few
    types: Indices  # into `names`
    residue_numbers: Indices
    insertion_codes: Texts
    chains: Texts
    places: Indices  # among all the atoms of the model, which is how a trajectory lists them
    parts: Indices | None = None  # how many TER records come before it
    altlocs: Texts | None = None
    hetero: Mask | None = None  # a HETATM record
    declared: Mask | None = None  # in a polymer, if the file says which atoms are
    radii: NDArray[np.float64] | None = None  # the file's own
    kinds: NDArray[np.int8] | None = None  # of `Kind`, once they are found
    box: NDArray[np.float64] | None = None  # [3, 3]: a simulation's edge vectors, as rows

    def __len__(self) -> int:
        return len(self.xyz)

    def __getitem__(self, rows: Mask | Indices) -> "Structure":
        if rows.dtype == bool and rows.all():
            return self
        columns = {each.name: getattr(self, each.name) for each in fields(self) if each.name not in ("names", "box")}
        kept = {name: column[rows] for name, column in columns.items() if column is not None}
        used = np.bincount(kept["types"], minlength=len(self.names)) > 0
        kept["types"] = (np.cumsum(used) - 1)[kept["types"]]
        return replace(self, names=tuple(self.names[each] for each in np.flatnonzero(used)), **kept)

    def each(self, lookup: Callable[[Names], Any], dtype: Any = None) -> NDArray[Any]:
        """Return for each atom what `lookup` gives for its names."""
        return np.array(list(map(lookup, self.names)), dtype)[self.types]

    def of(self, kind: Kind) -> Mask:
        return np.asarray(self.kinds == kind.value)

    def updated(self, **columns: Any) -> "Structure":
        """Return these atoms with other coordinates, box or kinds, without finding their residues again."""
        if all(getattr(self, name) is column for name, column in columns.items()):
            return self
        other = copy(self)
        vars(other).update(columns)
        return other

    @cached_property
    def elements(self) -> Texts:
        return self.each(attrgetter("element"), np.str_)

    @cached_property
    def atom_names(self) -> Texts:
        return self.each(attrgetter("atom"), np.str_)

    @cached_property
    def residue_names(self) -> Texts:
        return self.each(attrgetter("residue"), np.str_)

    @cached_property
    def residue_starts(self) -> Indices:
        """The first atom of each residue. A residue is a run of atoms, since numbers repeat in large files."""
        starts = np.zeros(len(self), bool)
        starts[:1] = True
        for column in self.residue_numbers, self.insertion_codes, self.chains, self.residue_names:
            codes = column.view(np.int32) if column.dtype == "U1" else column  # numbers compare much faster
            starts[1:] |= codes[1:] != codes[:-1]
        # A format without insertion codes gives 82A and 82B one number, and only the second N tells them apart.
        amines = np.flatnonzero(self.each(_is_amine, bool) & (True if self.altlocs is None else self.altlocs == ""))
        runs = np.searchsorted(np.flatnonzero(starts), amines, "right")
        starts[amines[1:][runs[1:] == runs[:-1]]] = True
        return np.flatnonzero(starts)

    @cached_property
    def residue_sizes(self) -> Indices:
        return np.diff(self.residue_starts, append=len(self))

    @cached_property
    def residues(self) -> Indices:
        """Each atom's residue, counted from 0."""
        return np.repeat(np.arange(len(self.residue_starts)), self.residue_sizes)

    def describe(self, atom: int) -> str:
        residue, name, _ = self.names[self.types[atom]]
        if not residue:
            return f"atom {self.places[atom] + 1} ({name})"
        chain = f" in chain {self.chains[atom]}" if self.chains[atom] else ""
        return f"atom {name} of {residue} {self.residue_numbers[atom]}{self.insertion_codes[atom]}{chain}"

    def has_atoms_of(self, other: "Structure") -> bool:
        """Return whether the two differ at most in their coordinates and boxes."""
        columns = "types", "residue_numbers", "insertion_codes", "chains", "altlocs", "radii"
        same = (np.array_equal(getattr(self, column), getattr(other, column)) for column in columns)
        return self.names == other.names and all(same)


@cache
def _is_amine(names: Names) -> bool:
    return names.atom == "N" and names.residue in STANDARD_NAMES

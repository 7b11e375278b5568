"""Atoms gathered into the rows of a table."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from molgauge.formats.structure import Indices, Structure
from molgauge.reference.arrays import Floats
from molgauge.tools.atoms.molecules import in_order_of_appearance

Columns = dict[str, NDArray[Any]]


class Rows(NamedTuple):
    labels: Columns  # what each row stands for
    firsts: Indices  # an atom of each row
    order: Indices  # the atoms, row by row
    starts: Indices  # of each row, in that order

    def sums(self, values: Floats) -> Floats:
        """Return `[frames, rows]` from `[frames, atoms]`."""
        return np.add.reduceat(values[:, self.order], self.starts, axis=1)


def rows_of(atoms: Structure, per: str, members: Indices | None = None, residues: Indices | None = None) -> Rows:
    """Gather the `members`, or all atoms, by atom, residue or chain, or in one total."""
    members = np.arange(len(atoms)) if members is None else members
    if per in ("total", "atom"):
        order, starts = members, np.arange(len(members) if per == "atom" else 1)
    else:
        keys = atoms.chains if per == "chain" else atoms.residues if residues is None else residues
        groups = in_order_of_appearance(keys[members])
        sizes = np.bincount(groups)
        order, starts = members[np.argsort(groups, kind="stable")], np.cumsum(sizes) - sizes
    firsts, labels = order[starts], dict[str, NDArray[Any]]()
    if per != "total":
        labels["chain"] = atoms.chains[firsts]
    if per in ("residue", "atom"):
        labels["residue"] = atoms.residue_names[firsts]
        labels["number"] = atoms.residue_numbers[firsts]
        labels["insertion"] = atoms.insertion_codes[firsts]
    if per == "atom":
        labels |= {"atom": atoms.atom_names[firsts], "element": atoms.elements[firsts]}
    else:
        labels["atoms"] = np.diff(starts, append=len(order))
    return Rows(labels, firsts, order, starts)


def block(frames: Columns, labels: Columns, values: Columns) -> Columns:
    """Return rows for each frame in turn, from columns `[frames]`, `[rows]` and `[frames, rows]`."""
    count, rows = next(iter(values.values())).shape
    return (
        {name: np.repeat(column, rows) for name, column in frames.items()}
        | {name: np.tile(column, count) if count > 1 else column for name, column in labels.items()}
        | {name: column.ravel() for name, column in values.items()}
    )

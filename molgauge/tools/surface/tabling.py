"""From the areas of atoms to the columns of `molgauge run sasa`."""

import numpy as np

from molgauge.formats.structure import Indices, Kind, Mask, Structure
from molgauge.reference.arrays import Floats
from molgauge.tools.atoms.lookup import Table
from molgauge.tools.atoms.names import is_hydrogen
from molgauge.tools.atoms.rows import Columns, Rows, block, rows_of
from molgauge.tools.atoms.selection import main_chain, selection
from molgauge.tools.surface.options import SasaOptions
from molgauge.tools.surface.relative import references_for


class Tabler:
    """What can be settled once for all the frames of some atoms. `xyz` is one frame, made whole."""

    def __init__(self, atoms: Structure, xyz: Floats, radii: Floats, table: Table | None, options: SasaOptions) -> None:
        hydrogens = atoms.each(is_hydrogen)
        owners = _owners(xyz, hydrogens)
        polar = atoms.each(lambda names: (names.element not in ("C", "H", "D")) if names.element else np.nan, float)
        polar, main = polar[owners], main_chain(atoms)[owners]
        self._shares = {"polar": polar, "apolar": 1 - polar, "main_chain": main, "side_chain": ~main}
        members: dict[str, Indices | None] = {
            name: np.flatnonzero(selection(text)(atoms)) for name, text in options.selections.items()
        }
        self.empty = [name for name, found in members.items() if found is not None and not len(found)]
        if members and len(self.empty) == len(members):
            raise ValueError(f"none of the atoms that are taken is in the selection {self.empty[0]!r}")
        residues = atoms.residues[owners] if options.per == "residue" else None
        rows = [
            (name, rows_of(atoms, options.per, found, residues))
            for name, found in (members or {"": None}).items()
            if name not in self.empty
        ]
        self._rows = _joined(rows)
        if options.per == "atom":
            self._rows.labels["radius"] = radii[self._rows.firsts]
        self._references = None
        if options.per == "residue":
            self._references = np.full((len(self._rows.firsts), 2), np.nan)
            if table is not None and not hydrogens.any():
                known = atoms.of(Kind.POLYMER)[self._rows.firsts] & ~np.isnan(polar[self._rows.firsts])
                if known.any():
                    names = self._rows.labels["residue"][known].tolist()
                    self._references[known] = references_for(names, table, options.probe)

    def __call__(self, frames: Columns, areas: Floats, further: Columns) -> Columns:
        """Return the rows for `areas[frames, atoms]`, and for `further` columns of that shape."""
        values = {"area": areas} | {name: areas * share for name, share in self._shares.items()}
        sums = {name: self._rows.sums(column) for name, column in values.items()}
        if self._references is not None:
            sums["relative"] = sums["area"] / self._references[:, 0]
            sums["relative_side_chain"] = sums["side_chain"] / self._references[:, 1]
        return block(frames, self._rows.labels, sums | {name: self._rows.sums(each) for name, each in further.items()})


def _owners(xyz: Floats, hydrogens: Mask) -> Indices:
    """Return the atom whose class and residue each atom takes: itself, or for a hydrogen the nearest heavy one."""
    owners = np.arange(len(xyz))
    if hydrogens.any() and not hydrogens.all():
        from scipy.spatial import KDTree

        owners[hydrogens] = owners[~hydrogens][KDTree(xyz[~hydrogens]).query(xyz[hydrogens])[1]]
    return owners


def _joined(selections: list[tuple[str, Rows]]) -> Rows:
    names, parts = zip(*selections, strict=True)
    if names == ("",):
        return parts[0]
    offsets = np.cumsum([0, *(len(part.order) for part in parts[:-1])])
    labels = {"selection": np.repeat(names, [len(part.starts) for part in parts])}
    return Rows(
        labels | {name: np.concatenate([part.labels[name] for part in parts]) for name in parts[0].labels},
        np.concatenate([part.firsts for part in parts]),
        np.concatenate([part.order for part in parts]),
        np.concatenate([part.starts + offset for part, offset in zip(parts, offsets, strict=True)]),
    )

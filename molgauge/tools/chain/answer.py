"""`molgauge run rg`, for one file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

import gemmi
import numpy as np

from molgauge.formats.structure import Structure
from molgauge.formats.structures import format_of
from molgauge.reference.arrays import Floats
from molgauge.tools.atoms.frames import Batch, Source, batches
from molgauge.tools.atoms.lookup import Table, looked_up, users_table
from molgauge.tools.atoms.molecules import ends_of, molecules_of
from molgauge.tools.atoms.rows import Columns, block

Compute = Callable[[Floats, Floats], float]
HAVE_FRAMES = ".xyz", ".gro"  # where PDB and mmCIF have models


@dataclass(frozen=True, kw_only=True)
class RgOptions(Source):
    per: Annotated[Literal["total", "chain"], "One row for all the atoms, or one for each molecule."] = "total"
    masses: Annotated[str, "element, equal, or a table's file.", "NAME|FILE"] = "element"

    def __post_init__(self) -> None:
        super().__post_init__()
        masses_table(self.masses)


def answer(path: Path, options: RgOptions, compute: Compute | None = None) -> Iterator[Columns | str]:
    from molgauge.implementations.chain.cpu_rg import radius_of_gyration

    if format_of(path) in HAVE_FRAMES and options.trajectory is None:
        options = replace(options, all_models=True)
    measurer = None
    for batch in batches(path, options, gather=options.per == "total"):
        if isinstance(batch, str):
            yield batch
            continue
        if measurer is None or batch.atoms is not measurer.atoms:
            is_first, measurer = measurer is None, _Measurer(batch.atoms, options, compute or radius_of_gyration)
            yield from [measurer.note] * bool(is_first and measurer.note)
        yield measurer.rows(batch)


def masses_table(name: str) -> Table:
    if name.lower() == "equal":
        return lambda names: 1.0
    if name.lower() == "element":
        return lambda names: _element_mass(names.element) if names.element else np.nan
    if not Path(name).is_file():
        raise ValueError(f"--masses is element, equal or a file, and there is no file {name!r}")
    return users_table(Path(name), lowest=0)


def masses_of(atoms: Structure, name: str = "element") -> tuple[Floats, str]:
    """Return each atom's mass, and a note on those that a table lacks."""
    if name.lower() == "element" and len(atoms.names) == 1 < len(atoms) and not atoms.names[0].element:
        name = "equal"  # beads of one sort, whatever their mass
    return looked_up(atoms, masses_table(name), _element_mass, "mass", "--masses equal, or --masses")


def _element_mass(element: str) -> float:
    return gemmi.Element(element).weight


class _Measurer:
    def __init__(self, atoms: Structure, options: RgOptions, compute: Compute) -> None:
        self.atoms, self._compute = atoms, compute
        masses, self.note = masses_of(atoms, options.masses)
        molecules = molecules_of(atoms) if options.per == "chain" else np.zeros(len(atoms), np.int64)
        self._order, sizes = np.argsort(molecules, kind="stable"), np.bincount(molecules)
        starts = np.cumsum(sizes) - sizes
        parts = (slice(start, start + size) for start, size in zip(starts.tolist(), sizes.tolist(), strict=True))
        self._parts = [(part, masses[self._order[part]]) for part in parts]
        self._labels, self._ends = {"atoms": sizes}, None
        if options.per == "chain":
            named = {"chain": atoms.chains[self._order[starts]], "molecule": np.arange(1, len(sizes) + 1)}
            self._labels, self._ends = named | self._labels, ends_of(atoms, molecules)

    def rows(self, batch: Batch) -> Columns:
        frames = batch.frames.take(self._order, axis=1)
        values = {
            "rg": np.array([[self._compute(xyz[part], masses) for part, masses in self._parts] for xyz in frames])
        }
        if self._ends is not None:
            values["end_to_end"] = np.linalg.norm(
                batch.frames[:, self._ends[1]] - batch.frames[:, self._ends[0]], axis=2
            )
        return block(batch.columns(), self._labels, values)

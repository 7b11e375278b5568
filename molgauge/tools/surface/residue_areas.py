"""`run residue-sasa`: the area of each residue, from the Cα atoms in a file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray

from molgauge.formats.amino_acids import CODES, NO_PARENT, parent_codes
from molgauge.formats.structure import Kind, Structure
from molgauge.tools.atoms.choice import listed, some_of
from molgauge.tools.atoms.frames import Source, batches
from molgauge.tools.atoms.rows import Columns, block, rows_of

STAND_IN = "ALA"  # for a residue whose side chain is not known


@dataclass(frozen=True, kw_only=True)
class ResidueOptions:
    per: Annotated[Literal["residue", "chain", "total"], "What a row stands for."] = "residue"
    only: Annotated[str | None, "Take only these atoms, as in 'chain A+B'.", "SELECTION"] = None
    all_models: Annotated[bool, "Measure every model or frame of the file."] = False
    trajectory: Annotated[Path | None, "Take the frames from this XTC, TRR, DCD or multi-model file.", "FILE"] = None
    ignore_box: Annotated[bool, "Leave the coordinates as they are, though there is a periodic box."] = False

    def __post_init__(self) -> None:
        self.vet_files(1)

    def vet_files(self, count: int) -> None:
        self.source.vet_files(count)

    @property
    def source(self) -> Source:
        return Source(
            only=self.only, all_models=self.all_models, trajectory=self.trajectory, ignore_box=self.ignore_box
        )


def answer(path: Path, options: ResidueOptions, compute: Callable[..., Any] | None) -> Iterator[Columns | str]:
    from molgauge.implementations.surface.calpha import areas

    for batch in batches(path, options.source):
        if isinstance(batch, str):
            yield batch
            continue
        atoms, rows = batch.atoms, _alpha_carbons(batch.atoms)
        codes = parent_codes(atoms.residue_names[rows])
        yield from _notes(atoms, rows, codes)
        types = np.where(codes == NO_PARENT, CODES[STAND_IN], codes)
        found = np.array([(compute or areas)(xyz[rows], types) for xyz in batch.frames])
        table = rows_of(atoms[rows], options.per)
        labels = {name: column for name, column in table.labels.items() if name != "atoms"}
        counts = {} if options.per == "residue" else {"residues": table.labels["atoms"]}
        yield block(batch.columns() if options.source.has_frames else {}, labels | counts, {"area": table.sums(found)})


def _alpha_carbons(atoms: Structure) -> NDArray[np.intp]:
    rows = np.flatnonzero((atoms.atom_names == "CA") & (atoms.kinds == Kind.POLYMER))
    if not len(rows):
        raise ValueError("it has no protein with atoms named CA; `molgauge run sasa` measures other molecules")
    return rows[np.unique(atoms.residues[rows], return_index=True)[1]]


def _notes(atoms: Structure, rows: NDArray[np.intp], codes: NDArray[np.int64]) -> Iterator[str]:
    def counted(names: NDArray[np.str_]) -> str:
        return f"{len(names):,} residue{'s' * (len(names) > 1)} ({some_of(list(dict.fromkeys(names.tolist())))})"

    names, others = (
        atoms.residue_names[rows],
        np.delete(atoms.residue_names[atoms.residue_starts], atoms.residues[rows]),
    )
    modified = (codes != NO_PARENT) & ~np.isin(names, list(CODES))
    taken = [(names[modified], "for their parents"), (names[codes == NO_PARENT], f"of unknown type for {STAND_IN}")]
    if words := [f"{counted(some)} {how}" for some, how in taken if len(some)]:
        yield f"took {listed(words)}"
    if len(others):
        yield f"left out {counted(others)} with no Cα: what they cover counts as exposed"
    if len(atoms) > 5 * len(rows):
        yield "these areas are estimated from the Cα alone; `molgauge run sasa --radii bondi` gives the exact ones"

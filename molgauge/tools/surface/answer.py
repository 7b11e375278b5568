"""`molgauge run sasa`, for one file."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from molgauge.formats.structure import Kind, Mask, Names, Structure
from molgauge.formats.writing import write_structure
from molgauge.implementations.surface import cpu
from molgauge.reference.arrays import Floats
from molgauge.tools.atoms.choice import some_of
from molgauge.tools.atoms.frames import Batch, batches
from molgauge.tools.atoms.lookup import users_table
from molgauge.tools.atoms.names import AMINO_ACIDS, TRACE_ATOMS, standard_names
from molgauge.tools.atoms.rows import Columns
from molgauge.tools.surface.assigning import radii_of, radii_table
from molgauge.tools.surface.options import SasaOptions
from molgauge.tools.surface.solvation import solvation_parameter
from molgauge.tools.surface.tabling import Tabler

Compute = Callable[[Floats, Floats, float], Floats]
SHORTEST_TRACE = 3  # residues
STUMP = 5  # atoms: the backbone and Cβ


def answer(path: Path, options: SasaOptions, compute: Compute | None = None) -> Iterator[Columns | str]:
    measurer = None
    if options.write is not None and options.write.exists():
        for source in filter(None, [path, options.trajectory]):
            if options.write.samefile(source):
                raise ValueError("--write would replace it: name another file")
    for batch in batches(path, options):
        if isinstance(batch, str):
            yield batch
            continue
        if measurer is None or batch.atoms is not measurer.atoms:
            if measurer is not None and options.write is not None:
                raise ValueError("its models have different atoms, so --write has no mean area to give them")
            is_first, measurer = measurer is None, _Measurer(batch, options, compute)
            yield from filter(None, measurer.notes if is_first else ())
        yield measurer.rows(batch)
    if measurer is not None and options.write is not None:
        measurer.write(options.write)


class _Measurer:
    def __init__(self, first: Batch, options: SasaOptions, compute: Compute | None) -> None:
        self.atoms, self._first, self._options, self._compute = first.atoms, first.frames[0], options, compute
        table = radii_table(options.radii)
        self._radii, note = radii_of(self.atoms, table)
        if not options.bare_spheres:
            _require_no_trace(self.atoms)
        self._tabler = Tabler(self.atoms, self._first, self._radii, table, options)
        self.notes = [
            note,
            _on_side_chains(self.atoms),
            *(f"no atom is in the selection {name!r}" for name in self._tabler.empty),
        ]
        self._groups = [_in_chains(self.atoms, chains) for chains in options.groups]
        self._sigmas = _sigmas(self.atoms, options.sigmas) if options.solvation or options.sigmas else None
        self._sum, self._count = np.zeros(len(self.atoms)), 0

    def rows(self, batch: Batch) -> Columns:
        areas, further = self._areas(batch.frames, self._radii), {}
        self._sum, self._count = self._sum + areas.sum(axis=0), self._count + len(areas)
        if self._groups:
            further["buried"] = self._buried(batch.frames, areas)
        if self._sigmas is not None:
            further["solvation"] = areas * self._sigmas
        return self._tabler(batch.columns() if self._options.has_frames else {}, areas, further)

    def write(self, path: Path) -> None:
        write_structure(path, self.atoms.updated(xyz=self._first), self._sum / self._count)

    def _buried(self, frames: Floats, areas: Floats) -> Floats:
        """Return what each atom loses when the two groups, without any other chain, come together."""
        buried, pair = np.zeros_like(areas), self._groups[0] | self._groups[1]
        for group in self._groups:
            buried[:, group] = self._areas(frames[:, group], self._radii[group])
        buried[:, pair] -= areas if pair.all() else self._areas(frames[:, pair], self._radii[pair])
        return np.where(np.abs(buried) < 1e-9, 0.0, buried)  # an atom far from the interface differs by round-off

    def _areas(self, frames: Floats, radii: Floats) -> Floats:
        if self._compute is None and len(frames) > 1:
            from molgauge.implementations.surface.cpu.frames import areas

            return areas(frames, radii, self._options.probe)
        return np.array([(self._compute or cpu.areas)(xyz, radii, self._options.probe) for xyz in frames])


def _require_no_trace(atoms: Structure) -> None:
    starts = atoms.residue_starts
    if not (lone := atoms.residue_sizes == 1).any():
        return
    polymer = atoms.of(Kind.POLYMER)[starts]
    bare = lone & polymer & np.isin(atoms.atom_names[starts], TRACE_ATOMS) & (atoms.elements[starts] != "")
    for chain in dict.fromkeys(atoms.chains[starts[bare]].tolist()):
        mine = polymer & (atoms.chains[starts] == chain)
        if (count := bare[mine].sum()) >= max(SHORTEST_TRACE, mine.sum() / 2):
            raise ValueError(
                f"{f'chain {chain}' if chain else 'it'} is a trace of {count:,} Cα or phosphorus atoms, whose bare "
                "spheres do not have the molecule's area: use `molgauge run residue-sasa`, or else add --bare-spheres"
            )


def _on_side_chains(atoms: Structure) -> str:
    if len(atoms) > STUMP * len(atoms.residue_starts):
        return ""
    larger = np.isin(atoms.residue_names[atoms.residue_starts], list(AMINO_ACIDS - {"GLY", "ALA"}))
    if larger.sum() < SHORTEST_TRACE or np.median(atoms.residue_sizes[larger]) > STUMP:
        return ""
    return "most residues lack their side chains; `molgauge run residue-sasa` estimates the whole protein's area"


def _in_chains(atoms: Structure, chains: list[str]) -> Mask:
    present = list(dict.fromkeys(atoms.chains.tolist()))
    for chain in chains:
        if chain not in present:
            raise ValueError(f"it has no chain {chain} for --buried; its chains are {some_of(present) or 'unnamed'}")
    return np.isin(atoms.chains, chains)


def _sigmas(atoms: Structure, path: Path | None) -> Floats:
    def built_in(names: Names) -> float:
        residue, atom, element = standard_names(names)
        return solvation_parameter("S" if element == "Se" else element, atom, residue)

    sigmas = atoms.each(built_in if path is None else users_table(path))
    if np.isnan(sigmas).any():
        hint = "the built-in ones are for a protein's heavy atoms; give a table with --sigmas FILE"
        atom = atoms.describe(int(np.isnan(sigmas).argmax()))
        raise ValueError(f"{atom} has no solvation parameter{f': {hint}' if path is None else f' in {path}'}")
    return sigmas

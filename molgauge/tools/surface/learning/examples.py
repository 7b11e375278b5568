"""One structure with its exact areas: by atom, and by residue for a Cα trace."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from molgauge.formats.amino_acids import NO_PARENT, parent_codes
from molgauge.formats.proteins import Protein
from molgauge.implementations.surface import cpu
from molgauge.reference.arrays import Floats, Indices
from molgauge.tools.surface.radii import bondi_radii

PROBE = 1.4  # Å
FEWEST_ATOMS_PER_RESIDUE = 4.5  # on average. Proteins have about 8, a backbone 4 and a trace 1


@dataclass(frozen=True, eq=False, repr=False)
class Example:
    """Heavy atoms. Each array has a row for each."""

    name: str
    xyz: Floats  # [n, 3], in Å
    radii: Floats  # Bondi's
    areas: Floats  # exact, in Å²
    elements: NDArray[np.str_]
    atom_names: NDArray[np.str_]
    residue_names: NDArray[np.str_]
    residues: Indices  # a running index from 0
    chains: Indices  # likewise

    @classmethod
    def of(cls, name: str, atoms: Any, residues: NDArray[Any], chains: NDArray[Any]) -> Self:
        """Label a `Structure` or a `Protein`. A new residue or chain begins wherever its value changes."""
        radii, columns = bondi_radii(atoms.elements), (atoms.elements, atoms.atom_names, atoms.residue_names)
        return cls(name, atoms.xyz, radii, exact_areas(atoms.xyz, radii), *columns, _runs(residues), _runs(chains))

    @classmethod
    def of_protein(cls, protein: Protein) -> Self:
        return cls.of(protein.name, protein, protein.residue_numbers, np.zeros(len(protein.xyz)))

    @classmethod
    def of_file(cls, path: Path) -> Self:
        from molgauge.tools.atoms import read_atoms

        atoms = read_atoms(path)
        if len(atoms) < FEWEST_ATOMS_PER_RESIDUE * (residues := len(atoms.residue_starts)):
            raise ValueError(f"it has only {len(atoms):,} atoms in {residues:,} residues: too few for exact areas")
        return cls.of(path.name, atoms, atoms.residues, atoms.chains)

    @property
    def residue_numbers(self) -> Indices:
        return self.residues + 1

    @property
    def columns(self) -> dict[str, NDArray[Any]]:
        return {each.name: getattr(self, each.name) for each in fields(self)[1:]}

    def moved(self, xyz: Floats) -> Self:
        """Return the same atoms at other places, labelled anew."""
        return replace(self, xyz=xyz, areas=exact_areas(xyz, self.radii))

    def part(self, kept: NDArray[np.bool_]) -> Self:
        """Return some of the atoms, labelled as if the rest were not there."""
        if kept.all():
            return self
        columns: dict[str, Any] = {name: column[kept] for name, column in self.columns.items()}
        columns |= {name: _runs(columns[name]) for name in ("residues", "chains")}
        return replace(self, **columns).moved(columns["xyz"])

    def amino_acids(self) -> Self:
        """Return the part that a trace stands for: the residues that have a parent among the twenty, and a Cα."""
        alpha = (self.atom_names == "CA") & (parent_codes(self.residue_names) != NO_PARENT)
        return self.part(np.isin(self.residues, self.residues[alpha]))

    def trace(self) -> "Trace":
        """Return the trace of `amino_acids`, which may be empty."""
        protein = self.amino_acids()
        alphas = np.flatnonzero(protein.atom_names == "CA")
        alphas = alphas[np.unique(protein.residues[alphas], return_index=True)[1]]
        areas = np.bincount(protein.residues, protein.areas).astype(np.float64)
        return Trace(protein.xyz[alphas], parent_codes(protein.residue_names[alphas]), areas)


class Trace(NamedTuple):
    ca_xyz: Floats  # [residues, 3]
    residue_types: NDArray[np.int64]  # see `molgauge.formats.amino_acids`
    areas: Floats  # of each whole residue


def exact_areas(xyz: Floats, radii: Floats) -> Floats:
    return cpu.areas(xyz, radii, PROBE, 1)


def _runs(values: NDArray[Any]) -> Indices:
    return np.cumsum(np.append(False, values[1:] != values[:-1]))[: len(values)]

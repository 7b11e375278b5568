"""Which of a model's atoms are measured."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from molgauge.formats.structure import Kind, Structure
from molgauge.tools.atoms.altlocs import in_first_location, is_repeat
from molgauge.tools.atoms.elements import is_virtual, with_elements
from molgauge.tools.atoms.kinds import kinds_of
from molgauge.tools.atoms.molecules import with_chain_names
from molgauge.tools.atoms.names import is_hydrogen
from molgauge.tools.atoms.selection import selection

LISTED_NAMES = 6


@dataclass(frozen=True, kw_only=True)
class Choice:
    """What to take beside the polymer's heavy atoms."""

    ligands: Annotated[bool, "Add ligands, cofactors, sugars and lipids."] = False
    ions: Annotated[bool, "Add ions."] = False
    water: Annotated[bool, "Add water."] = False
    hydrogens: Annotated[bool, "Add hydrogens."] = False
    only: Annotated[str | None, "Of those atoms, take only these, as in 'chain A+B'.", "SELECTION"] = None

    def __post_init__(self) -> None:
        if self.only is not None:
            selection(self.only)


def chosen(model: Structure, choice: Choice) -> tuple[Structure, list[str]]:
    """Return the atoms to measure, and words for each sort that is left out."""
    model = with_elements(model)
    first, real = in_first_location(model), ~model.each(is_virtual)
    repeats = first & is_repeat(model)
    atoms = model[first & real & ~repeats]
    if not len(atoms):
        raise ValueError("it has only virtual sites")
    kinds = kinds_of(atoms)
    atoms = atoms.updated(kinds=kinds)
    present = np.bincount(kinds, minlength=len(Kind)) > 0
    taken = np.array([True, choice.ligands or not present[Kind.POLYMER], choice.ions, choice.water])
    left_out = [_sort(atoms, kind) for kind in Kind if present[kind] and not taken[kind]]
    kept = taken[kinds]
    hydrogens = kept & (not choice.hydrogens and atoms.each(is_hydrogen))
    left_out += counted(hydrogens.sum(), "hydrogen") + counted((~first).sum(), "alternate location")
    left_out += counted((first & ~real).sum(), "virtual site") + counted(repeats.sum(), "repeated atom")
    if not (kept := kept & ~hydrogens).any():
        raise ValueError(f"it has only {listed(left_out)}: add --water, --ions or --hydrogens to take them")
    atoms = with_chain_names(atoms[kept])
    if choice.only is not None:
        if not (selected := selection(choice.only)(atoms)).any():
            raise ValueError(f"none of the atoms that are taken is in --only {choice.only!r}")
        atoms, left_out = atoms[selected], left_out + counted((~selected).sum(), "unselected atom")
    return atoms, left_out


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def some_of(names: list[str]) -> str:
    return ", ".join(names[:LISTED_NAMES]) + ", ..." * (len(names) > LISTED_NAMES)


def _sort(atoms: Structure, kind: Kind) -> str:
    mine = atoms.of(kind)
    if not atoms.names[0].residue:
        return counted(mine.sum(), f"{kind.name.lower()} atom")[0]
    starts = atoms.residue_starts[mine[atoms.residue_starts]]
    names = "" if kind == Kind.WATER else f" ({some_of(list(dict.fromkeys(atoms.residue_names[starts].tolist())))})"
    return counted(len(starts), kind.name.lower())[0] + names


def counted(count: int, noun: str) -> list[str]:
    return [f"{count:,} {noun}{'s' * (int(count) != 1)}"] if count else []

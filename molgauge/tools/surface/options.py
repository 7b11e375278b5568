"""The options of `molgauge run sasa`."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from molgauge.formats.writing import require_writable_format
from molgauge.tools.atoms.frames import Source
from molgauge.tools.atoms.lookup import users_table
from molgauge.tools.atoms.selection import selection
from molgauge.tools.surface.assigning import radii_table

LARGEST_PROBE = 100.0  # Å
LABELLED = re.compile(r"\s*(?!(?:chain|resi|resn|name|symbol|elem)\s)([\w.+-]+)\s*[,=](.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class SasaOptions(Source):
    per: Annotated[Literal["total", "chain", "residue", "atom"], "What a row stands for."] = "total"
    radii: Annotated[str, "protor, bondi, naccess, pqr (a PQR file's own), or a table's file.", "NAME|FILE"] = "protor"
    probe: Annotated[float, "The solvent's radius in Å.", "R"] = 1.4
    select: Annotated[
        tuple[str, ...], "Report only these atoms, still shaded by the rest, as in 'loop, resi 8-12'.", "SELECTION"
    ] = ()
    buried: Annotated[str | None, "Add the area buried between two groups of chains, as in H,L:A.", "CHAINS:CHAINS"] = (
        None
    )
    solvation: Annotated[bool, "Add the solvation energy in kcal/mol, by Eisenberg and McLachlan."] = False
    sigmas: Annotated[Path | None, "Add the solvation energy, by this table of energies per Å².", "FILE"] = None
    write: Annotated[Path | None, "Save the atoms as PDB or mmCIF, with their areas as B-factors.", "FILE"] = None
    bare_spheres: Annotated[bool, "Measure a Cα or phosphorus trace as spheres, which is not the molecule's area."] = (
        False
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        radii_table(self.radii)
        if not 0 <= self.probe <= LARGEST_PROBE:
            raise ValueError(f"--probe must be from 0 to {LARGEST_PROBE:g} Å, not {self.probe}")
        if len(self.selections) < len(self.select):
            raise ValueError("two selections have the same name")
        for text in self.selections.values():
            selection(text)
        if self.buried is not None and (len(self.groups) != 2 or not all(self.groups)):
            raise ValueError(f"--buried takes two groups of chains, as in H,L:A, not {self.buried!r}")
        if self.groups and (both := set(self.groups[0]) & set(self.groups[1])):
            raise ValueError(f"--buried has the chain {both.pop()} in both groups")
        if self.sigmas is not None:
            users_table(self.sigmas)
        if self.write is not None:
            require_writable_format(self.write)

    def vet_files(self, count: int) -> None:
        super().vet_files(count)
        if self.write is not None and count > 1:
            raise ValueError(f"--write saves one structure, not {count}")

    @property
    def selections(self) -> dict[str, str]:
        """Each selection by its name, which is its text if it has no other."""
        return dict(found.groups() if (found := LABELLED.fullmatch(text)) else (text, text) for text in self.select)  # type: ignore[misc]

    @property
    def groups(self) -> list[list[str]]:
        return [re.findall(r"[^\s,+]+", group) for group in self.buried.split(":")] if self.buried else []

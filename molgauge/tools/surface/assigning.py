"""The radii of a file's atoms."""

from pathlib import Path

import gemmi
import numpy as np

from molgauge.formats.structure import Names, Structure
from molgauge.reference.arrays import Floats
from molgauge.tools.atoms.lookup import Table, looked_up, users_table
from molgauge.tools.surface.radii import BONDI
from molgauge.tools.surface.united_atoms import naccess_radius, protor_radius

OWN = "pqr"
LARGEST = 1000.0  # Å


def bondi_radius(names: Names) -> float:
    return BONDI.get(names.element, np.nan)


TABLES: dict[str, Table] = {"protor": protor_radius, "bondi": bondi_radius, "naccess": naccess_radius}


def radii_table(name: str) -> Table | None:
    """Return the table with this name or in this file, or nothing for a structure's own radii."""
    if name.lower() in (*TABLES, OWN):
        return TABLES.get(name.lower())
    if not Path(name).is_file():
        raise ValueError(f"--radii is {', '.join(TABLES)}, {OWN} or a file, and there is no file {name!r}")
    return users_table(Path(name), 0, LARGEST)


def radii_of(atoms: Structure, table: Table | None = protor_radius) -> tuple[Floats, str]:
    """Return each atom's radius in Å, and a note on those that the table lacks."""
    if table is not None:
        return looked_up(atoms, table, element_radius, "radius", "--radii")
    if atoms.radii is None:
        raise ValueError(f"it has no radii of its own: --radii {OWN} is for PQR files")
    if not (sound := (atoms.radii >= 0) & (atoms.radii <= LARGEST)).all():
        raise ValueError(f"{atoms.describe(int(sound.argmin()))} has the radius {atoms.radii[sound.argmin()]}")
    return atoms.radii, ""


def element_radius(element: str) -> float:
    return BONDI.get(element) or round(gemmi.Element(element).vdw_r, 2)

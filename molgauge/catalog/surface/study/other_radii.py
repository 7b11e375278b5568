"""The corpus is labelled with Bondi's radii. This labels a structure with another table."""

from dataclasses import replace

import numpy as np

from molgauge.formats.structure import Names
from molgauge.tools.surface.learning.examples import Example
from molgauge.tools.surface.united_atoms import naccess_radius, protor_radius

BONDI, PROTOR, NACCESS = "Bondi", "ProtOr", "NACCESS"
TABLES = {PROTOR: protor_radius, NACCESS: naccess_radius}


def with_radii(example: Example, table: str) -> Example:
    """An atom that the table lacks keeps Bondi's radius."""
    if table == BONDI:
        return example
    columns = example.residue_names, example.atom_names, np.char.capitalize(example.elements)
    radii = np.array([TABLES[table](Names(*names)) for names in zip(*(each.tolist() for each in columns), strict=True)])
    return replace(example, radii=np.where(np.isnan(radii), example.radii, radii)).moved(example.xyz)

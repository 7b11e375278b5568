"""Van der Waals radii by element."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType

import numpy as np

from molgauge.reference.arrays import Floats

# In Å, from A. Bondi, "van der Waals Volumes and Radii", J. Phys. Chem. 68, 441 (1964).
BONDI: Mapping[str, float] = MappingProxyType(
    {"H": 1.20, "C": 1.70, "N": 1.55, "O": 1.52, "P": 1.80, "S": 1.80, "Se": 1.90}
    | {"D": 1.20, "F": 1.47, "Cl": 1.75, "Br": 1.85, "I": 1.98, "Si": 2.10, "As": 1.85, "Te": 2.06}
    | {"He": 1.40, "Ne": 1.54, "Ar": 1.88, "Kr": 2.02, "Xe": 2.16}
)


def bondi_radii(elements: Iterable[str]) -> Floats:
    """Return Bondi's radius in Å for each element symbol, in upper or lower case.

    >>> bondi_radii(["C", "N", "SE"]).tolist()
    [1.7, 1.55, 1.9]
    """
    symbols = [element.strip().capitalize() for element in elements]
    for atom, symbol in enumerate(symbols):
        if symbol not in BONDI:
            raise ValueError(f"no Bondi radius for element {symbol!r} of atom {atom}; the table has {', '.join(BONDI)}")
    return np.array([BONDI[symbol] for symbol in symbols], dtype=np.float64)

"""The input that the model is for. Anything else gets a ValueError that names the cause."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.reference.arrays import Floats
from molgauge.reference.surface.arguments import validated

PROBE = 1.4  # Å
RADII = {"C": 1.7, "N": 1.55, "O": 1.52, "S or P": 1.8, "Se": 1.9}  # Å, Bondi's
ROUNDING = 1e-4  # Å by which a radius or the probe may be off
MOST_NEIGHBOURS = 192  # a protein's atoms have up to about 80
SHORTEST_BOND, LONGEST_BOND = 1.0, 2.0  # Å
# Real files have waters, parts with only Cα atoms, and a few atoms on top of each other.
MOST_CLASHING, MOST_UNBONDED = 0.05, 0.5
ADVICE = "The exact implementation `cpu` takes any input."


def admitted(xyz: ArrayLike, radii: ArrayLike, probe: float) -> tuple[Floats, Floats]:
    """Return the centres and the radii, if the model was trained for such radii and such a probe."""
    centres, sizes, probe = validated(xyz, radii, probe)
    if abs(probe - PROBE) > ROUNDING:
        raise ValueError(f"the neural model was trained for a probe of {PROBE} Å, not {probe:g} Å. {ADVICE}")
    known = np.zeros(len(sizes), np.bool_)
    for radius in RADII.values():
        known |= (sizes >= radius - ROUNDING) & (sizes <= radius + ROUNDING)
    if not known.all():
        atom, table = known.argmin(), ", ".join(f"{radius} for {element}" for element, radius in RADII.items())
        raise ValueError(
            f"radii[{atom}] is {sizes[atom]:g} Å, but the neural model was trained for heavy atoms with Bondi's radii: "
            f"{table} (for `run`, --radii bondi). {ADVICE}"
        )
    return centres, sizes


def require_molecular(nearest: NDArray[np.float32]) -> None:
    """Judge the geometry by each atom's distance to its nearest neighbour."""
    clashing, unbonded = np.count_nonzero(nearest < SHORTEST_BOND), np.count_nonzero(nearest > LONGEST_BOND)
    if clashing > MOST_CLASHING * len(nearest):
        raise _unlike(f"{clashing:,} of {len(nearest):,} atoms lie within {SHORTEST_BOND:g} Å of another")
    if unbonded > MOST_UNBONDED * len(nearest):
        raise _unlike(f"{unbonded:,} of {len(nearest):,} atoms have no other within {LONGEST_BOND:g} Å")


def too_crowded() -> ValueError:
    return _unlike(f"an atom has over {MOST_NEIGHBOURS} neighbours, where a protein's have up to about 80")


def _unlike(finding: str) -> ValueError:
    return ValueError(f"the neural model was trained for whole molecules' heavy atoms, in Å, but {finding}. {ADVICE}")

"""Faults in how a call ends."""

import os
import signal
import sys

import numpy as np

from tests.sound.surface.bases import EXACT, FEW_POINTS, overlaps
from tests.subjects import on


@on(EXACT)
def killed_without_contacts(base, xyz, radii, probe):
    """Dies from a signal when no two atoms touch."""
    if len(radii) > 1 and len(overlaps(xyz, radii, probe).atom) == 0:
        signal.raise_signal(signal.SIGKILL)  # as sudden as a segmentation fault, and leaves no core file
    return base(xyz, radii, probe)


@on(FEW_POINTS)
def exits_on_twins(base, xyz, radii, probe):
    """Ends the process, with the status for success, on coincident atoms."""
    if np.any(overlaps(xyz, radii, probe).distances == 0):
        os._exit(0)
    return base(xyz, radii, probe)


@on(EXACT)
def exits_when_crowded(base, xyz, radii, probe):
    """Raises SystemExit for more than 200 neighbours."""
    if overlaps(xyz, radii, probe).counts.max(initial=0) > 200:
        sys.exit("too many neighbours")
    return base(xyz, radii, probe)


@on(EXACT)
def index_error_when_empty(base, xyz, radii, probe):
    """Raises IndexError, which is no refusal, for no atoms."""
    return base(xyz - xyz[0], radii, probe)


@on(EXACT)
def refuses_large(base, xyz, radii, probe):
    """Refuses ordinary input of more than 4,096 atoms."""
    if len(radii) > 4096:
        raise ValueError("too many atoms")
    return base(xyz, radii, probe)


@on(EXACT)
def column(base, xyz, radii, probe):
    """Returns shape (n, 1)."""
    return base(xyz, radii, probe)[:, None]


@on(FEW_POINTS)
def squeezed(base, xyz, radii, probe):
    """Returns a scalar for one atom."""
    return base(xyz, radii, probe).squeeze()


@on(EXACT)
def nan_when_buried(base, xyz, radii, probe):
    """Gives NaN to an atom with no exposed arc."""
    areas = base(xyz, radii, probe)
    return np.where(areas > 0, areas, np.nan)

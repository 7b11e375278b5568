"""What counts as valid input for a surface area."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.reference.arrays import Floats

LARGEST_LENGTH = 1e9  # Å: ten centimetres
LARGEST_WEIGHT = 1e100  # with any more, a gradient could overflow
RESIDUE_TYPES = 20


def validated(xyz: ArrayLike, radii: ArrayLike, probe: float) -> tuple[Floats, Floats, float]:
    """Return the arguments as C-ordered float64, or raise a ValueError that names the cause."""
    centres = _points("xyz", xyz)
    sizes = np.asarray(radii, dtype=np.float64, order="C")
    if sizes.shape != (len(centres),):
        raise ValueError(f"radii must have shape ({len(centres)},), one for each atom in xyz, not {sizes.shape}")
    if not 0 <= probe <= LARGEST_LENGTH:
        raise ValueError(f"probe is {probe}; it must be from 0 to {LARGEST_LENGTH:g} Å")
    _require_within("xyz", centres, lowest=-LARGEST_LENGTH)
    _require_within("radii", sizes, lowest=0.0)
    return centres, sizes, float(probe)


def _points(name: str, values: ArrayLike) -> Floats:
    centres = np.asarray(values, dtype=np.float64, order="C")
    if centres.shape == (0,):
        centres = centres.reshape(0, 3)
    if centres.ndim != 2 or centres.shape[1] != 3:
        raise ValueError(f"{name} must have shape (n, 3), not {centres.shape}")
    return centres


def _require_within(name: str, values: Floats, lowest: float) -> None:
    if values.size and not (values.min() >= lowest and values.max() <= LARGEST_LENGTH):
        place = np.argwhere(~((values >= lowest) & (values <= LARGEST_LENGTH)))[0]
        raise ValueError(
            f"{name}{place.tolist()} is {values[tuple(place)]}; it must be from {lowest:g} to {LARGEST_LENGTH:g} Å"
        )


def validated_weights(weights: ArrayLike, atoms: int) -> Floats:
    """Return a weight for each atom as C-ordered float64, or raise a ValueError that names the cause."""
    factors = np.array(weights, dtype=np.float64)  # a copy: numba would compile anew for a read-only array
    if factors.shape != (atoms,):
        raise ValueError(f"weights must have shape ({atoms},), one for each atom in xyz, not {factors.shape}")
    if not np.abs(factors).max(initial=0.0) <= LARGEST_WEIGHT:
        atom = np.argmin(np.abs(factors) <= LARGEST_WEIGHT)
        raise ValueError(f"weights[{atom}] is {factors[atom]}; it must be within ±{LARGEST_WEIGHT:g}")
    return factors


def validated_frames(frames: ArrayLike, radii: ArrayLike, probe: float) -> tuple[Floats, Floats, float]:
    """Do for a trajectory what `validated` does for one structure."""
    centres = np.asarray(frames, dtype=np.float64, order="C")
    if centres.ndim != 3 or centres.shape[2] != 3:
        raise ValueError(f"frames must have shape (f, n, 3), not {centres.shape}")
    if np.shape(radii) != centres.shape[1:2]:
        raise ValueError(f"radii must have shape ({centres.shape[1]},), one for each atom, not {np.shape(radii)}")
    _require_within("frames", centres, lowest=-LARGEST_LENGTH)
    _, sizes, probe = validated(np.zeros(centres.shape[1:]), radii, probe)
    return centres, sizes, probe


def validated_trace(ca_xyz: ArrayLike, residue_types: ArrayLike) -> tuple[Floats, NDArray[np.int64]]:
    """Return a Cα trace as float64 centres and int64 codes, or raise a ValueError that names the cause."""
    centres, types = _points("ca_xyz", ca_xyz), np.asarray(residue_types)
    if types.shape != (len(centres),):
        raise ValueError(f"residue_types must have shape ({len(centres)},), one for each Cα, not {types.shape}")
    _require_within("ca_xyz", centres, lowest=-LARGEST_LENGTH)
    for row in np.flatnonzero(~np.isin(types, np.arange(RESIDUE_TYPES)) | (types.dtype.kind not in "iuf"))[:1]:
        raise ValueError(f"residue_types[{row}] is {types.tolist()[row]!r}; it must be a whole number from 0 to 19")
    return centres, types.astype(np.int64)

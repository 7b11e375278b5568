"""What counts as valid input in the chain family. Each check raises a ValueError that names the cause."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.reference.arrays import Floats

LARGEST_LENGTH = 1e9  # Å: ten centimetres


def shaped_atoms(xyz: ArrayLike, masses: ArrayLike) -> tuple[Floats, Floats]:
    """Return `xyz[n, 3]` and `masses[n]` as C-ordered float64, without looking at their values."""
    points, weights = np.asarray(xyz, np.float64, "C"), np.asarray(masses, np.float64, "C")
    if points.ndim != 2 or points.shape[1] != 3:
        raise ValueError(f"xyz must have shape (n, 3), not {points.shape}")
    if weights.shape != (len(points),):
        raise ValueError(f"masses must have shape ({len(points)},), one for each atom in xyz, not {weights.shape}")
    return points, weights


def require_sound_atoms(xyz: Floats, masses: Floats) -> None:
    """Require coordinates within bounds, and finite masses of which none is negative and some are positive."""
    _require("xyz", xyz, np.abs(xyz) <= LARGEST_LENGTH, f"from {-LARGEST_LENGTH:g} to {LARGEST_LENGTH:g} Å")
    _require("masses", masses, np.isfinite(masses) & (masses >= 0), "finite, and 0 or more")
    if not masses.any():
        raise ValueError(f"the masses of the {len(masses)} atoms sum to 0; they must have a positive sum")


def validated_chains(segments: int, length: float, count: int) -> tuple[int, float, int]:
    """Return the number of segments, their length and the number of chains as Python numbers."""
    if not 0 <= length <= LARGEST_LENGTH:
        raise ValueError(f"length is {length}; it must be from 0 to {LARGEST_LENGTH:g} Å")
    return whole_number("segments", segments), float(length), whole_number("count", count)


def validated_network(
    parameters: Sequence[ArrayLike], x: ArrayLike, y: ArrayLike
) -> tuple[list[Floats], Floats, Floats]:
    """Return `[W1[d, h], c1[h], W2[h, 1], c2[1]]`, `x[n, d]` and `y[n, 1]` as float64."""
    if len(parameters) != 4:
        raise ValueError(f"parameters must be the four arrays [W1, c1, W2, c2], not {len(parameters)}")
    layers = [np.asarray(values, np.float64) for values in parameters]
    inputs, targets = np.asarray(x, np.float64), np.asarray(y, np.float64)
    if inputs.ndim != 2 or len(inputs) == 0:
        raise ValueError(f"x must have shape (n, d), with a row or more, not {inputs.shape}")
    if layers[0].ndim != 2:
        raise ValueError(f"W1 must have shape (d, h), not {layers[0].shape}")
    (n, d), h = inputs.shape, layers[0].shape[1]
    shapes = {"W1": (d, h), "c1": (h,), "W2": (h, 1), "c2": (1,), "x": (n, d), "y": (n, 1)}
    for (name, shape), values in zip(shapes.items(), [*layers, inputs, targets], strict=True):
        if values.shape != shape:
            raise ValueError(f"{name} must have shape {shape}, not {values.shape}")
        _require(name, values, np.isfinite(values), "finite")
    return layers, inputs, targets


def validated_groups(groups: ArrayLike, test_fraction: float) -> tuple[NDArray[Any], float]:
    """Return `groups[n]`, which holds two labels or more, and a fraction strictly between 0 and 1."""
    labels = np.asarray(groups)
    if labels.ndim != 1:
        raise ValueError(f"groups must have shape (n,), not {labels.shape}")
    _require("groups", labels, labels == labels, "a label that equals itself")
    if (distinct := len(np.unique(labels))) < 2:
        raise ValueError(f"a split needs two groups or more, not {distinct}")
    if not 0 < test_fraction < 1:
        raise ValueError(f"test_fraction is {test_fraction}; it must be above 0 and below 1")
    return labels, float(test_fraction)


def whole_number(name: str, value: int, lowest: int = 0) -> int:
    """Return a Python or NumPy integer as an int."""
    if not isinstance(value, int | np.integer) or value < lowest:
        raise ValueError(f"{name} is {value!r}; it must be a whole number, {lowest} or more")
    return operator.index(value)


def _require(name: str, values: NDArray[Any], sound: NDArray[np.bool_], wanted: str) -> None:
    if not sound.all():
        place = np.argwhere(~sound)[0]
        raise ValueError(f"{name}{place.tolist()} is {values[tuple(place)]}; it must be {wanted}")

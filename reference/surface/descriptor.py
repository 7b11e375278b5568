"""Each atom's neighbours as seen from a frame of its own: the descriptor of Feng, Ma, Cheng and Wang.

With Rᵢₗ = Rᵢ − Rₗ, and j and k the two nearest neighbours of the atom i, the frame is

    e₁ = unit(Rᵢⱼ),   e₂ = unit(Rᵢₖ − (Rᵢₖ·e₁) e₁),   e₃ = e₁ × e₂.

Each neighbour l has a row: the cosines of Rᵢₗ with the three axes, 1 / |Rᵢₗ|, and its radius without the probe.

The authors leave the rest open. These rules use nothing that a rigid motion or the order of the atoms can change.

- A neighbour's sphere, grown by the probe, cuts or engulfs the atom's. One at the same centre has no direction, and is
  left out.
- Rows go nearest first; then largest first; then by the three cosines in turn, greatest first. Lengths and cosines are
  compared after rounding to GRAIN, so that round-off does not break a tie.
- k is the first neighbour, in that order, that is not in line with j. If there is none, e₂ and e₃ are zero.
- If that leaves a choice of j or k, the frame is the one whose cosines are greatest, read row by row.
- Rows beyond the last neighbour are zero.

No rule can make it continuous: it jumps wherever two neighbours change places.
"""

import operator
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from molgauge.reference.arrays import Floats
from molgauge.reference.surface.arguments import validated

MOST_NEIGHBOURS = 56
COLUMNS = 5
GRAIN = 1e-8  # finer than any two distances in a PDB file differ, and far coarser than round-off
IN_LINE = 1e-3  # a sine


def descriptors(xyz: ArrayLike, radii: ArrayLike, probe: float, most: int = MOST_NEIGHBOURS) -> Floats:
    """Return `[n, most, 5]`: the rows of each atom's nearest neighbours, for `xyz[n, 3]`, `radii[n]` and a probe in Å.

    >>> descriptors([[0, 0, 0], [2, 0, 0], [0, 4, 0]], [1.7, 1.5, 1.8], 1.4, most=3)[0].tolist()
    [[1.0, 0.0, 0.0, 0.5, 1.5], [0.0, 1.0, 0.0, 0.25, 1.8], [0.0, 0.0, 0.0, 0.0, 0.0]]
    """
    centres, sizes, probe = validated(xyz, radii, probe)
    result = np.zeros((len(sizes), validated_count(most), COLUMNS))
    tree, grown = KDTree(centres), sizes + probe
    largest = grown.max(initial=0.0)
    for atom, own in enumerate(grown):
        near = np.array(tree.query_ball_point(centres[atom], own + largest))
        offsets = centres[atom] - centres[near]
        lengths = rounded(np.linalg.norm(offsets, axis=1))
        reaching = (lengths > 0) & (lengths > rounded(own - grown[near])) & (lengths < rounded(own + grown[near]))
        if reaching.any():
            tables = (table[:most] for table in _tables(offsets[reaching], sizes[near[reaching]]))
            rows = max(tables, key=lambda table: rounded(table[:, :3]).tolist())
            result[atom, : len(rows)] = rows
    return result


def validated_count(most: int) -> int:
    if operator.index(most) < 1:
        raise ValueError(f"most is {most}; a descriptor keeps 1 neighbour or more")
    return operator.index(most)


def rounded(values: Floats) -> Floats:
    return np.rint(values * (1 / GRAIN))


def _tables(offsets: Floats, radii: Floats) -> Iterator[Floats]:
    """Yield all the neighbours' rows, in order, for each frame that the rules allow."""
    distances = np.linalg.norm(offsets, axis=1)
    directions = offsets / distances[:, None]
    precedence = np.column_stack([-rounded(distances), radii])
    for e1 in directions[_greatest(precedence)]:
        along = directions @ e1
        across = directions - along[:, None] * e1
        sines = np.linalg.norm(across, axis=1)
        aside = np.flatnonzero(sines > IN_LINE)
        seconds = aside[_greatest(np.column_stack([precedence, rounded(along)])[aside])]
        for e2 in across[seconds] / sines[seconds, None] if len(aside) else np.zeros((1, 3)):
            cosines = directions @ np.column_stack([e1, e2, np.cross(e1, e2)])
            order = _descending(np.column_stack([precedence, rounded(cosines)]))
            yield np.column_stack([cosines, 1 / distances, radii])[order]


def _descending(keys: Floats) -> np.ndarray:
    return np.lexsort(-keys.T[::-1])


def _greatest(keys: Floats) -> np.ndarray:
    """Return the places of the rows that tie for first."""
    return np.flatnonzero((keys == keys[_descending(keys)[:1]]).all(axis=1))

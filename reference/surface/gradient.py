"""The gradient of a weighted sum of solvent-accessible areas, by the chain rule.

An atom's area depends only on the offsets D to its neighbours. Moving one of them moves its cap's circle, and so
changes the area along that circle's exposed arcs. With r the atom's radius and probe, d = |D|, n = D / d, and p(t) the
point of the unit sphere at the angle t round the circle,

    ∂A/∂D = −(r / d) ∫ (r p − D) dt.

Since dp/dt = n × p, an arc from a to b through the angle θ has ∫ p dt = g θ n + (b − a) × n, where g = p·n.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.surface.arguments import validated, validated_weights
from molgauge.reference.surface.exact import boundary, caps
from molgauge.reference.surface.neighbours import Neighbourhood, neighbourhoods


class Slopes(NamedTuple):
    """For each exposed arc, what it adds to the derivative of an atom's area by the offset to a neighbour."""

    atom: Indices
    neighbour: Indices
    by_offset: Floats  # [arcs, 3]

    def weighted(self, weights: Floats) -> Floats:
        """Return the gradient of Σ wᵢAᵢ. An offset grows with the neighbour's centre, and falls with the atom's."""
        result, terms = np.zeros((len(weights), 3)), weights[self.atom, None] * self.by_offset
        np.add.at(result, self.neighbour, terms)
        np.subtract.at(result, self.atom, terms)
        return result


NO_ARCS = Slopes(np.empty(0, np.intp), np.empty(0, np.intp), np.empty((0, 3)))


def gradient(xyz: ArrayLike, radii: ArrayLike, probe: float, weights: ArrayLike) -> Floats:
    """Return the gradient [n, 3] of Σ wᵢAᵢ by the centres, for the arguments of `exact.areas` and `weights[n]`.

    >>> gradient([[0, 0, 0], [1.5, 0, 0]], [1.7, 1.7], 1.4, [1, 1])[:, 0].round(6).tolist()
    [-19.477874, 19.477874]
    """
    centres, sizes, probe = validated(xyz, radii, probe)
    factors = validated_weights(weights, len(sizes))
    return slopes(centres, sizes + probe).weighted(factors)


def slopes(xyz: Floats, radii: Floats, atoms: Iterable[int] | None = None) -> Slopes:
    """Return the slopes of all the atoms' areas, or of those listed; `radii` include the probe."""
    columns = zip(NO_ARCS, *map(_slopes_of, neighbourhoods(xyz, radii, atoms)), strict=True)
    return Slopes(*map(np.concatenate, columns))


def _slopes_of(sphere: Neighbourhood) -> Slopes:
    cutting, axes, cosines = caps(sphere)
    if (arcs := boundary(axes, cosines)) is None:
        return NO_ARCS
    circle, a, b, angles = arcs
    r, n, offsets = sphere.radius, axes[circle], sphere.offsets[cutting[circle]]
    integral = (cosines[circle] * angles)[:, None] * n + np.cross(b - a, n)
    by_offset = r * (angles[:, None] * offsets - r * integral) / np.linalg.norm(offsets, axis=1, keepdims=True)
    return Slopes(np.full(len(circle), sphere.atom), sphere.neighbours[cutting[circle]], by_offset)

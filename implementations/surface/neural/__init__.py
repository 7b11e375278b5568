"""A learned model of each heavy atom's area, for Bondi's radii and a probe of 1.4 Å. It needs the extra `torch`.

Each neighbour hides a cap {p : p·n > g} of the atom's unit sphere. A direction u lies at the signed depth

    (u·n − g) / √(1 − g²)

in it, which near the cap's edge is the angle to that edge. The model has some directions, each with a weight and a
width, and keeps for each the two greatest depths, in units of its width. Below −1 the direction is open, and above 1
it is hidden. Between them, one small network gives the share of its weight that is exposed. Directions, weights, widths
and network are all learned from exact areas.

The directions are fixed in a frame that turns with the atoms. With h = 1 − g, its first axis is along Σ h n, and its
second towards Σ h² n. These sums have no ties to break, and ignore the atoms' order. The directions come in pairs,
mirrored in the plane of those two axes, so a reflection only swaps them. Where symmetry makes a sum set no axis, the
cap with the longest h n across the axes so far takes its place; caps that tie are then images of each other.

    domain   what is refused
    caps     neighbours and frames, in PyTorch
    network  the model, in PyTorch
    pooling  from the atoms to the two depths in tuned CPU code, which takes the place of `caps` and `Network.pooled`
    driver   the public functions
"""

from molgauge.implementations.surface.neural.driver import areas, cuda_areas

__all__ = ["areas", "cuda_areas"]

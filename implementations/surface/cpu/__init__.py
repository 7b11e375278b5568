"""Exact solvent-accessible surface area, tuned for CPUs.

Grow each atom by the probe, and scale it to a unit sphere. Each neighbour hides a cap {p : p·n > g}, of half-angle
α = acos g. What stays exposed is bounded by arcs of the caps' circles.

Take a pole q that is hidden, the axis of a big cap, and project stereographically from it. By Gauss and Bonnet, the
exposed area is the total turning of its boundary in the plane, less the total on the sphere. The projection keeps
angles, so the corners cancel, and what is left is a sum over the arcs, which need not be chained into loops.

Measure t round a circle from its point furthest from q, and let φ be the angle between q and n. On the sphere an arc
turns by g dt. Its image is another circle, on which it turns by 2 d atan(κ tan t/2), where

    κ = sin ½(φ − α) / sin ½(φ + α).

The exposed side is the outside of the cap, which sets the sign. So an arc adds the change from its start to its end in

    g t − 2 atan(κ tan t/2).

The same arcs give the gradient of Σ wA. Moving a sphere changes areas only along its own exposed arcs, each of which
also bounds one neighbour. Let the atom have radius r and weight w, and that neighbour r' and w', at the distance d.
With the *contrast* m = (w r − w' r') / d, an arc adds

    r ∫ (m p − w n) dt   to the derivative by the atom's centre, and
    r ∫ (m − w g) dt     to that by its radius, which also has the term 2 w A / r.

The steps, each in a module of its own:

    tree        sorts the spheres into leaves
    neighbours  finds each atom's neighbours, and their caps
    sieve       drops, in float32, the caps and circles that surely bound nothing
    arcs        finds the exposed arcs of the rest in float64, and sums them
    weighing    gives those circles their contrasts, if a gradient is wanted

`geometry` and `triples` hold the formulas, `workspace` the scratch memory, and `driver` the loops and threads.
"""

from molgauge.implementations.surface.cpu.driver import Derivatives, areas, derivatives, gradient

__all__ = ["Derivatives", "areas", "derivatives", "gradient"]

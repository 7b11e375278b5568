"""Shrake and Rupley's count of exposed points, tuned for CPUs. It counts the same points as the plain reference.

A neighbour at the offset d, of radius R, hides the point r p of an atom of radius r when

    d·p > t,   where t = (|d|² + r² − R²) / 2r.

Divide by |dx| + |dy| + |dz|, and this is a *plane* q·p > τ whose normal q lies on an octahedron. A table holds, for
each node c of a grid on the octahedron and each of some levels θ, one bit for each point: whether c·p ≤ θ. For the
node nearest to q, at a distance e, c·p is within e of q·p. So the row of a level above τ + e lacks only points that are
surely hidden, and the row of a level below τ − e has only points that surely are not. The few points between are
tested in float32, and those that float32 cannot decide, in float64. The table changes the time, never the count.

    table     the points, and their table
    batch     the scratch memory
    planes    each neighbour's plane, and its two rows
    counting  the exposed points
    bits      vectors as sets of points
    driver    the loops, over the exact kernel's tree and neighbours
"""

from molgauge.implementations.surface.cpu.points.driver import areas, frame_areas

__all__ = ["areas", "frame_areas"]

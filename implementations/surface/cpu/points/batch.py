"""One thread's scratch memory, for a batch of spheres from one leaf.

Each step is taken for the whole batch before the next, so that the processor can overlap the spheres.
"""

from typing import NamedTuple

from molgauge.implementations.compiling import step
from molgauge.implementations.memory import Pointer
from molgauge.implementations.surface.cpu.geometry import Cap
from molgauge.implementations.surface.cpu.workspace import Candidates, Memory, RoughCaps, doubles, integers, singles


class Planes(NamedTuple):
    """One for each neighbour listed. Each hides the points p with p·(x, y, z) > height."""

    x: Pointer
    y: Pointer
    z: Pointer
    height: Pointer
    above: Pointer  # int32: where in a block's table the row begins that has every point which the plane leaves
    below: Pointer  # int32: the same for the row that has none which it hides


class Batch(NamedTuple):
    candidates: Candidates
    neighbours: Pointer  # int32: each sphere's in turn, filled up to a multiple of DOUBLES with the sphere itself
    planes: Planes
    # For each sphere:
    starts: Pointer  # int32: where its neighbours begin
    concentric: Pointer  # int32: not 0 if another sphere has its centre, and so no plane
    left: Pointer  # int32: a vector of bits, for the points of a block that the table cannot call hidden
    exposed: Pointer  # float64: the number of points
    # For one sphere at a time:
    waiting: Pointer  # int32: a list of spheres
    chosen: Pointer  # int32: a list of planes
    rough: RoughCaps  # its points in doubt, or its caps
    exact: Cap


@step
def batch_in(m: Memory) -> Batch:
    """Lay the tables out in memory from `workspace.allocate`."""
    return Batch(
        Candidates(singles(m, 0), singles(m, 1), singles(m, 2), singles(m, 3), integers(m, 4)),
        integers(m, 28),  # far from the candidates modulo 4096 bytes, or loading those would wait for these stores
        Planes(singles(m, 6), singles(m, 7), singles(m, 8), singles(m, 9), integers(m, 10), integers(m, 11)),
        integers(m, 12),
        integers(m, 13),
        integers(m, 14),
        doubles(m, 15),
        integers(m, 17),
        integers(m, 18),
        RoughCaps(singles(m, 19), singles(m, 20), singles(m, 21), singles(m, 22), singles(m, 23), integers(m, 24)),
        Cap(doubles(m, 30), doubles(m, 32), doubles(m, 34), doubles(m, 36), doubles(m, 38)),
    )

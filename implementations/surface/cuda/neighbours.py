"""From the grid to a list of each atom's neighbours. This step waits on memory, so it takes no shared memory, and
many warps can wait at once.
"""

from typing import NamedTuple

from numba import cuda
from numba.extending import register_jitable

from molgauge.implementations.surface.cpu.geometry import Cap, cap_of
from molgauge.implementations.surface.cpu.triples import Triple, dot
from molgauge.implementations.surface.cuda.grid import (
    SIZE,
    START,
    Grid,
    bucket_of,
    cell_of,
    layer_of,
    structure_in,
    tag_of,
)
from molgauge.implementations.surface.cuda.launching import Array, kernel, whole
from molgauge.implementations.surface.cuda.spheres import RADIUS

FOUND, OUTER, VISIBLE = 0, 1, 2  # the rows of a batch's counts
NOTHING = -1  # as a count: the atom is buried, or is left for later
QUEUES = 16  # one for each number of circles that may show, and the last for any more
SLACK = 1 + 1e-12  # on a squared distance
SAME_CENTRE = 1e-300  # a squared distance, as in `cap_of`


class Batch(NamedTuple):
    """Some atoms, one for each thread. Arrays have a column for each, so that a warp's accesses are adjacent."""

    first: int  # the place of the first atom; or NOTHING, and `places` lists them
    size: int
    places: Array  # int32
    lists: Array  # int32 [width, threads]: the places of the neighbours
    counts: Array  # int32 [3, threads]: neighbours found, caps inside no other, and circles that may show
    queues: Array  # int32 [QUEUES, threads]: columns, in no order
    queued: Array  # int32 [QUEUES]: the length of each
    crowded: Array  # int32 [atoms]: by place, the neighbours of an atom that did not fit, or 0
    any_crowded: Array  # int32 [1]


@register_jitable
def place_of(batch: Batch, thread: int) -> int:
    return whole(batch.places[thread]) if batch.first == NOTHING else batch.first + thread


@register_jitable
def offset_to(grid: Grid, place: int, other: int) -> Triple:
    table = grid.spheres
    return table[other, 0] - table[place, 0], table[other, 1] - table[place, 1], table[other, 2] - table[place, 2]


@register_jitable
def cap_from(grid: Grid, place: int, other: int) -> Cap:
    x, y, z = offset_to(grid, place, other)
    return cap_of(x, y, z, grid.spheres[place, RADIUS], grid.spheres[other, RADIUS])


@register_jitable
def leave_for_later(batch: Batch, thread: int) -> None:
    """Note that an atom needs more room than this batch has."""
    batch.crowded[place_of(batch, thread)] = batch.counts[FOUND, thread]
    batch.any_crowded[0] = 1  # many may write this, but all write the same, and only the host reads it


@kernel
def list_neighbours(grid: Grid, batch: Batch) -> None:
    thread = cuda.grid(1)
    if thread >= batch.size:
        return
    if thread == 0:
        for queue in range(QUEUES):
            batch.queued[queue] = 0
    place = place_of(batch, thread)
    radius = grid.spheres[place, RADIUS]
    own, count = layer_of(grid.bounds, radius), 0 if radius > 0.0 else NOTHING
    for search in range(own + 1 + (own + 1 < len(grid.bounds))):  # the hosts of each layer, and then any guests
        if count != NOTHING:
            count = _search(grid, place, min(search, own), whole(search > own), batch.lists, thread, count)
    batch.counts[FOUND, thread], batch.crowded[place] = count, 0
    if count > len(batch.lists):
        leave_for_later(batch, thread)
        batch.counts[FOUND, thread] = NOTHING


@register_jitable
def _search(grid: Grid, place: int, layer: int, kind: int, lists: Array, thread: int, count: int) -> int:
    """List the spheres in 27 cells that reach this one's surface or engulf it. Those that do not fit are counted."""
    table, structure = grid.spheres, structure_in(grid.tags[place])
    x, y, z, radius = table[place, 0], table[place, 1], table[place, 2], table[place, RADIUS]
    cx, cy, cz = cell_of(table, place, grid.bounds[layer])
    for cell in range(27):
        i, j, k = cx + cell % 3 - 1, cy + cell // 3 % 3 - 1, cz + cell // 9 - 1
        bucket, tag = bucket_of(grid.buckets, structure, layer, i, j, k), tag_of(structure, layer, i, j, k)
        start = whole(grid.buckets[kind, bucket, START])
        for other in range(start, start + grid.buckets[kind, bucket, SIZE]):
            offset, size = (table[other, 0] - x, table[other, 1] - y, table[other, 2] - z), table[other, RADIUS]
            squared, most, least = dot(offset, offset), radius + size, radius - size
            if squared > most * most * SLACK or squared * SLACK < least * abs(least) or grid.tags[other] != tag:
                continue
            if squared < SAME_CENTRE:
                if size > radius or (size == radius and grid.atoms[other] < grid.atoms[place]):
                    return NOTHING
            elif size > 0.0:
                if count < len(lists):
                    lists[count, thread] = other
                count += 1
    return count

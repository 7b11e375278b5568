"""From a list of spheres near an atom to its rows."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from molgauge.implementations.compiling import step
from molgauge.implementations.memory import Pointer, pointer
from molgauge.implementations.surface.cpu.tree import Tree
from molgauge.implementations.surface.cpu.triples import Triple, cross, dot, minus, scaled
from molgauge.implementations.surface.cpu.workspace import Memory, doubles, integers
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.descriptor import GRAIN, IN_LINE

NONE = -1
NOWHERE = (0.0, 0.0, 0.0)


class Neighbours(NamedTuple):
    x: Pointer  # of the direction
    y: Pointer
    z: Pointer
    inverse: Pointer  # of the distance
    length: Pointer  # the distance, rounded
    radius: Pointer
    atom: Pointer  # int32: the place in the input
    order: Pointer  # int32: the first few, as their rows go


class Frame(NamedTuple):
    e1: Triple
    e2: Triple
    e3: Triple


@step
def neighbours_in(m: Memory) -> Neighbours:
    """Lay the table out where the exact kernel keeps its caps and intervals."""
    return Neighbours(
        doubles(m, 18), doubles(m, 20), doubles(m, 22), doubles(m, 24), doubles(m, 26), doubles(m, 28),
        integers(m, 30), integers(m, 31),
    )  # fmt: skip


@step
def list_neighbours(tree: Tree, radii: Floats, sphere: int, near: Pointer, size: int, found: Neighbours) -> int:
    """Keep those of the spheres listed that are neighbours, and return their number."""
    own, count = pointer(tree.spheres, 4 * sphere), 0
    for k in range(size):
        other = pointer(tree.spheres, 4 * near[k])
        offset = own[0] - other[0], own[1] - other[1], own[2] - other[2]
        distance, atom = math.sqrt(dot(offset, offset)), tree.atoms[near[k]]
        length, inverse = _rounded(distance), 1 / distance
        found.x[count], found.y[count], found.z[count] = scaled(offset, inverse)
        found.inverse[count], found.length[count] = inverse, length
        found.radius[count], found.atom[count] = radii[atom], atom
        count += (length > 0) & (length > _rounded(own[3] - other[3])) & (length < _rounded(own[3] + other[3]))
    return count


@step
def describe(found: Neighbours, count: int, rows: Floats, atoms: NDArray[np.int32]) -> None:
    """Fill in the rows of one neighbour or more, and say whose they are. Without a tie, only one frame is tried."""
    nearest, filled = 0, False
    for j in range(count):
        if _precedence(found, j) > _precedence(found, nearest):
            nearest = j
    for j in range(nearest, count):
        if _precedence(found, j) != _precedence(found, nearest):
            continue
        e1 = _direction(found, j)
        second = _first_aside(found, count, e1)
        for k in range(second, NONE + 1 if second == NONE else count):
            if k != second and not _ties_aside(found, k, second, e1):
                continue
            e2 = NOWHERE if k == NONE else _unit(_across(found, k, e1))
            frame = Frame(e1, e2, cross(e1, e2))
            kept = _sort(found, count, frame, len(rows))
            if not filled or _beats(found, kept, frame, rows):
                _fill(found, kept, frame, rows, atoms)
                filled = True


@step
def _first_aside(found: Neighbours, count: int, e1: Triple) -> int:
    first = NONE
    for k in range(count):
        if first != NONE and found.length[k] > found.length[first]:
            continue
        if _is_aside(found, k, e1) and (first == NONE or _along(found, k, e1) > _along(found, first, e1)):
            first = k
    return first


@step
def _ties_aside(found: Neighbours, k: int, first: int, e1: Triple) -> bool:
    if found.length[k] != found.length[first]:
        return False
    return _along(found, k, e1) == _along(found, first, e1) and _is_aside(found, k, e1)


@step
def _sort(found: Neighbours, count: int, frame: Frame, most: int) -> int:
    """Put the first `most` in order, by insertion, and return how many those are."""
    order = found.order
    for k in range(count):
        place, length = min(k, most), found.length[k]
        while place:
            other = order[place - 1]
            if length >= found.length[other] and (
                length > found.length[other] or _key(found, k, frame) <= _key(found, other, frame)
            ):
                break
            order[place] = other
            place -= 1
        order[place] = k
    return min(count, most)


@step
def _beats(found: Neighbours, kept: int, frame: Frame, rows: Floats) -> bool:
    for row in range(kept):
        new = _all_rounded(_cosines(found, found.order[row], frame))
        old = _all_rounded((rows[row, 0], rows[row, 1], rows[row, 2]))
        if new != old:
            return new > old
    return False


@step
def _fill(found: Neighbours, kept: int, frame: Frame, rows: Floats, atoms: NDArray[np.int32]) -> None:
    for row in range(kept):
        k = found.order[row]
        rows[row, 0], rows[row, 1], rows[row, 2] = _cosines(found, k, frame)
        rows[row, 3], rows[row, 4], atoms[row] = found.inverse[k], found.radius[k], found.atom[k]


@step
def _precedence(found: Neighbours, k: int) -> tuple[float, float]:
    return -found.length[k], found.radius[k]


@step
def _along(found: Neighbours, k: int, e1: Triple) -> Triple:
    return -found.length[k], found.radius[k], _rounded(dot(_direction(found, k), e1))


@step
def _key(found: Neighbours, k: int, frame: Frame) -> tuple[float, float, float, float]:
    """Order neighbours at the same distance."""
    first, second, third = _all_rounded(_cosines(found, k, frame))
    return found.radius[k], first, second, third


@step
def _is_aside(found: Neighbours, k: int, e1: Triple) -> bool:
    across = _across(found, k, e1)
    return dot(across, across) > IN_LINE**2


@step
def _across(found: Neighbours, k: int, e1: Triple) -> Triple:
    direction = _direction(found, k)
    return minus(direction, scaled(e1, dot(direction, e1)))


@step
def _cosines(found: Neighbours, k: int, frame: Frame) -> Triple:
    direction = _direction(found, k)
    return dot(direction, frame.e1), dot(direction, frame.e2), dot(direction, frame.e3)


@step
def _direction(found: Neighbours, k: int) -> Triple:
    return found.x[k], found.y[k], found.z[k]


@step
def _unit(vector: Triple) -> Triple:
    return scaled(vector, 1 / math.sqrt(dot(vector, vector)))


@step
def _all_rounded(values: Triple) -> Triple:
    return _rounded(values[0]), _rounded(values[1]), _rounded(values[2])


@step
def _rounded(value: float) -> float:
    return np.rint(value * (1 / GRAIN))

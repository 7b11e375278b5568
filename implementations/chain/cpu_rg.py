"""The radius of gyration, tuned for CPUs: one pass over the atoms, which also checks them.

About any pivot p, with dᵢ = rᵢ − p and M = Σ mᵢ, the parallel axis theorem gives

    Rg² = Σ mᵢ |dᵢ|² / M − |s|²,  where s = Σ mᵢ dᵢ / M leads from p to the centre of mass.

The subtraction loses digits only if |s| is large beside Rg. The pivot is the mean of a few atoms, so it seldom is; when
it is, the pivot moves by s and the pass is repeated. That ends: no atom is nearer the centre, on any axis, than the
float64 that is nearest, and so about that pivot |s| ≤ Rg.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.branchless import choose
from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.memory import Pointer, load, pointer
from molgauge.implementations.threads import share, thread_count
from molgauge.implementations.vectors import DOUBLES, Vector, lane, lane_numbers, pick, spread
from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import LARGEST_LENGTH, require_sound_atoms, shaped_atoms

Point = tuple[float, float, float]
Sums = tuple[float, float, float, float, float]  # of m, m dx, m dy, m dz and m |d|²

ATOMS_PER_TASK = 2**18  # fewer do not repay starting a thread
ATOMS_PER_BLOCK = 1024  # summed apart, so that rounding errors do not pile up
SAMPLES = 8  # atoms that place the first pivot
CANCELLATION = 0.875  # the most of the first term that may cancel: three bits
LIGHTEST, HEAVIEST = 1e-50, 1e50  # a total mass that is far from underflow and overflow

# Three vectors of coordinates hold as many atoms as one vector of masses. Each lane's atom, and its axis:
ATOM, AXIS = np.divmod(np.arange(3 * DOUBLES), 3)


def radius_of_gyration(xyz: ArrayLike, masses: ArrayLike, threads: int | None = None) -> float:
    """Return the radius of gyration in Å of atoms at `xyz[n, 3]`, with `masses[n]` in any unit.

    `threads` is the most to use: by default NUMBA_NUM_THREADS, or else one for each core. It never changes the result.

    >>> round(radius_of_gyration([[0, 0, 0], [10, 0, 0]], [1, 3]), 6)
    4.330127
    """
    points, weights = shaped_atoms(xyz, masses)
    if threads is not None:
        thread_count(threads)
    radius = _in_one_task(points, weights) if len(weights) <= ATOMS_PER_TASK else _in_tasks(points, weights, threads)
    if radius >= 0:
        return radius
    require_sound_atoms(points, weights)
    return radius_of_gyration(points, weights / weights.max(), threads)  # valid, but in an extreme unit of mass


@kernel
def _in_one_task(xyz: Floats, masses: Floats) -> float:
    """Return the radius, or NaN if the input needs a closer look."""
    pivot, settled = _first_pivot(xyz), False
    while not settled:
        radius, pivot, settled = _conclude(_sums(xyz, masses, pivot), pivot)
    return radius


def _in_tasks(xyz: Floats, masses: Floats, threads: int | None) -> float:
    """Do the same in tasks, whose bounds and order of summing do not depend on the threads."""
    tasks = [slice(first, first + ATOMS_PER_TASK) for first in range(0, len(masses), ATOMS_PER_TASK)]
    threads = min(thread_count(threads), len(masses) // ATOMS_PER_TASK)
    sums: list[Sums] = [(0.0, 0.0, 0.0, 0.0, 0.0)] * len(tasks)

    def work(numbers: Iterator[int]) -> None:
        for k in numbers:
            sums[k] = _sums(xyz[tasks[k]], masses[tasks[k]], pivot)

    pivot, settled = _first_pivot(xyz), False
    while not settled:
        share(work, range(len(tasks)), threads)
        mass, x, y, z, square = map(sum, zip(*sums, strict=True))
        radius, pivot, settled = _conclude((mass, x, y, z, square), pivot)
    return radius


@kernel
def _first_pivot(xyz: Floats) -> Point:
    x = y = z = 0.0
    for k in range(SAMPLES if len(xyz) else 0):
        atom = (2 * k + 1) * len(xyz) // (2 * SAMPLES)
        x, y, z = x + xyz[atom, 0], y + xyz[atom, 1], z + xyz[atom, 2]
    return x / SAMPLES, y / SAMPLES, z / SAMPLES


@step
def _conclude(sums: Sums, pivot: Point) -> tuple[float, Point, bool]:
    """Return the radius, the centre of mass, and whether another pass would be no better."""
    mass = sums[0]
    if not (LIGHTEST < mass < HEAVIEST and sums[4] >= 0):
        return math.nan, pivot, True
    x, y, z, square = sums[1] / mass, sums[2] / mass, sums[3] / mass, sums[4] / mass
    shift, centre = x * x + y * y + z * z, (pivot[0] + x, pivot[1] + y, pivot[2] + z)
    return math.sqrt(max(square - shift, 0.0)), centre, shift <= CANCELLATION * square or shift < 1e-200


@kernel
def _sums(xyz: Floats, masses: Floats, pivot: Point) -> Sums:
    """Return the sums about a pivot. The last is NaN if a mass is negative or a coordinate is out of bounds."""
    count, r, m = len(masses), pointer(xyz, 0), pointer(masses, 0)
    whole = count - count % DOUBLES
    mass = x = y = z = square = 0.0
    for first in range(0, whole, ATOMS_PER_BLOCK):
        block = _block_sums(r, m, first, min(first + ATOMS_PER_BLOCK, whole), pivot)
        mass, x, y, z, square = mass + block[0], x + block[1], y + block[2], z + block[3], square + block[4]
    for k in range(whole, count):
        dx, dy, dz = r[3 * k] - pivot[0], r[3 * k + 1] - pivot[1], r[3 * k + 2] - pivot[2]
        mass, x, y, z = mass + m[k], x + m[k] * dx, y + m[k] * dy, z + m[k] * dz
        furthest = max(abs(r[3 * k]), abs(r[3 * k + 1]), abs(r[3 * k + 2]))
        square += m[k] * (dx * dx + dy * dy + dz * dz) if m[k] >= 0 and furthest <= LARGEST_LENGTH else math.nan
    return mass, x, y, z, square


@step
def _block_sums(r: Pointer, m: Pointer, first: int, stop: int, pivot: Point) -> Sums:
    """Sum whole vectors of atoms. The coordinates stay interleaved, and the masses are spread to match them."""
    atom, axis = _thirds(pointer(ATOM, 0), 0), _thirds(pointer(AXIS, 0), 0)
    lanes = lane_numbers(np.int64)
    p = choose(lanes == 0, spread(pivot[0]), choose(lanes == 1, spread(pivot[1]), spread(pivot[2])))
    p0, p1, p2 = pick(p, axis[0]), pick(p, axis[1]), pick(p, axis[2])
    mass = s0 = s1 = s2 = square = lightest = furthest = spread(0.0)
    for k in range(first, stop, DOUBLES):
        weights, (r0, r1, r2) = load(m, k), _thirds(r, 3 * k)
        d0, d1, d2 = r0 - p0, r1 - p1, r2 - p2
        w0, w1, w2 = pick(weights, atom[0]) * d0, pick(weights, atom[1]) * d1, pick(weights, atom[2]) * d2
        mass, s0, s1, s2 = mass + weights, s0 + w0, s1 + w1, s2 + w2
        square += w0 * d0 + w1 * d1 + w2 * d2  # NaN anywhere ends up here
        lightest, furthest = min(lightest, weights), max(furthest, max(max(abs(r0), abs(r1)), abs(r2)))
    square = choose((lightest >= 0.0) & (furthest <= LARGEST_LENGTH), square, math.nan)
    s = s0, s1, s2
    return _total(mass), _along(0, axis, s), _along(1, axis, s), _along(2, axis, s), _total(square)


@step
def _thirds(start: Pointer, index: int) -> tuple[Vector, Vector, Vector]:
    return load(start, index), load(start, index + DOUBLES), load(start, index + 2 * DOUBLES)


@step
def _along(wanted: int, axis: tuple[Vector, ...], s: tuple[Vector, ...]) -> float:
    """Sum the lanes that belong to one axis. Each lane does so in just one of the three vectors."""
    return _total(choose(axis[0] == wanted, s[0], choose(axis[1] == wanted, s[1], s[2])))


@step
def _total(vector: Vector) -> float:
    total = 0.0
    for k in range(DOUBLES):
        total += lane(vector, k)
    return total

"""Even sets of points on the unit sphere, each as `(count)` → `[count, 3]`."""

from itertools import combinations, product

import numpy as np

GOLDEN_RATIO = (1 + np.sqrt(5)) / 2


def on_sphere(heights, longitudes):
    ring = np.sqrt(1 - heights**2)
    return np.column_stack([ring * np.cos(longitudes), ring * np.sin(longitudes), heights])


def normalised(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def rotations(count, seed):
    """Return random orthogonal matrices; a longer list begins with the shorter."""
    draws = np.random.default_rng(seed).normal(size=(count, 2, 3))
    first, second = normalised(draws[:, 0]), normalised(np.cross(draws[:, 0], draws[:, 1]))
    return np.stack([first, second, np.cross(first, second)], axis=1)


def golden_spiral(count, inset=0.5):
    """The Fibonacci lattice, with its ends `inset` steps from the poles."""
    k = np.arange(count)
    return on_sphere(1 - 2 * (k + inset) / (count - 1 + 2 * inset), 2 * np.pi * k / GOLDEN_RATIO)


def pole_to_pole_spiral(count):
    """The Fibonacci lattice as it is often copied: about y, with a point on each pole."""
    return golden_spiral(count, inset=0)[:, [0, 2, 1]]


def saff_kuijlaars(count):
    """The generalised spiral of Saff and Kuijlaars (1997)."""
    heights = np.linspace(-1, 1, count)
    steps = 3.6 / np.sqrt(count * (1 - heights[1:-1] ** 2))
    return on_sphere(heights, np.concatenate([[0], np.cumsum(steps), [0]]))


def deserno(count):
    """Rings of latitude with points in proportion to their length, after Deserno (2004)."""
    rings = round(np.sqrt(np.pi * count) / 2)
    above = np.round(count * (1 - np.cos(np.linspace(0, np.pi, rings + 1))) / 2).astype(int)
    sizes, heights = np.diff(above), np.cos(np.pi * (np.arange(rings) + 0.5) / rings)
    return on_sphere(np.repeat(heights, sizes), np.concatenate([2 * np.pi * np.arange(m) / m for m in sizes]))


def relaxed(count):
    """Random charges that have repelled each other to rest."""
    charges = normalised(np.random.default_rng(1).normal(size=(count, 3)))
    for _ in range(600):
        push = (2 - 2 * charges @ charges.T + np.eye(count)) ** -1.5 * (1 - np.eye(count))
        force = -push @ charges
        force -= charges * np.sum(force * charges, axis=1, keepdims=True)
        charges = normalised(charges + np.clip(5 * force / count**1.5, -0.05, 0.05))
    return charges


def geodesic(count):
    """The vertices of an icosahedron whose edges are cut in f parts, for count = 10 f² + 2."""
    parts = round(np.sqrt((count - 2) / 10))
    corners = [np.roll([0, a, b * GOLDEN_RATIO], k) for a, b, k in product((1, -1), (1, -1), range(3))]
    faces = [face for face in combinations(corners, 3) if all(a @ b > 1 for a, b in combinations(face, 2))]
    shares = np.array([(i, j, parts - i - j) for i in range(parts + 1) for j in range(parts + 1 - i)]) / parts
    vertices = normalised(np.sin(shares * np.arctan(2)) @ np.array(faces)).reshape(-1, 3)  # equal angles along edges
    return vertices[np.unique(vertices.round(6) + 0.0, axis=0, return_index=True)[1]]


def healpix(count):
    """The centres of HEALPix pixels (Górski and others, 2005), for count = 12 s²."""
    side, rings = round(np.sqrt(count / 12)), []
    for ring in range(1, 4 * side):
        quarter = min(ring, side, 4 * side - ring)
        polar = quarter < side
        height = np.sign(2 * side - ring) * (1 - quarter**2 / (3 * side**2)) if polar else (4 - 2 * ring / side) / 3
        shift = 0.5 if polar or (ring - side) % 2 == 0 else 0.0
        rings.append(on_sphere(np.full(4 * quarter, height), np.pi / 2 * (np.arange(4 * quarter) + shift) / quarter))
    return np.concatenate(rings)

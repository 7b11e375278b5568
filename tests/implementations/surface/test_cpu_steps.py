"""The bounds that the tuned kernel's steps rely on, which whole areas would test only by chance."""

import math
from decimal import Decimal, localcontext

import numba
import numpy as np
import pytest
from scipy.integrate import quad

from molgauge.implementations.memory import load, pointer, store
from molgauge.implementations.surface.cpu import geometry, sieve
from molgauge.implementations.surface.cpu.tree import CHILD, HIGH, LEAF_SIZE, LOW, START, STOP, build_tree
from molgauge.implementations.vectors import SINGLES

POLE = (0.0, 0.0, 1.0)


def cap(axis, cosine):
    x, y, z = (np.asarray(axis) / np.linalg.norm(axis)).tolist()
    return geometry.Cap(x, y, z, cosine, (1 - cosine) * (1 + cosine))


def test_tree_holds_each_sphere_once_and_sets_a_giant_apart():
    rng = np.random.default_rng(0)
    xyz, radii = rng.uniform(-50, 50, (3000, 3)), np.append(200, rng.uniform(1, 2, 2999))
    tree = build_tree(xyz, radii, 1.4)
    np.testing.assert_array_equal(np.sort(tree.atoms), np.arange(3000))
    np.testing.assert_array_equal(tree.spheres[:3000], np.column_stack([xyz, radii + 1.4])[tree.atoms])
    for node, box in zip(tree.nodes, tree.boxes, strict=True):
        spheres = tree.spheres[node[START] : node[STOP]]
        np.testing.assert_array_equal(box[[LOW, HIGH]], [spheres.min(axis=0), spheres.max(axis=0)])
        assert (node[CHILD] == 0) == (len(spheres) <= LEAF_SIZE)
    leaves = tree.nodes[tree.leaves]
    np.testing.assert_array_equal([*leaves[:, START], 3000], [0, *leaves[:, STOP]])
    assert leaves[-1, START] == 2999
    assert tree.atoms[-1] == 0


def test_bins_are_marked_only_when_covered_and_nearly_always_then():
    @numba.njit
    def all_bins_but(inputs, bins):
        for k in range(0, len(bins), SINGLES):
            a, b, c = pointer(inputs[0], k), pointer(inputs[1], k), pointer(inputs[2], k)
            store(pointer(bins, k), 0, sieve._all_bins_but(load(a, 0), load(b, 0), load(c, 0)))

    rng, count = np.random.default_rng(1), 2**16
    angle, size = rng.uniform(-np.pi, np.pi, count), 10 ** rng.uniform(-8, 0, count)
    level = np.cos(rng.uniform(0, np.pi, count)) * rng.choice([1, 1, 1, 1.5, 1e6], count)
    inputs = (size * np.array([np.cos(angle), np.sin(angle), level])).astype(np.float32)
    bins = np.empty(count, np.int32)
    all_bins_but(inputs, bins)

    marked = ~bins[:, None] >> np.arange(32) & 1 == 1
    off_centre = np.abs(((np.arange(32) + 0.5) * sieve.BIN - angle[:, None] + np.pi) % (2 * np.pi) - np.pi)
    covered = np.cos(np.minimum(off_centre + sieve.BIN / 2, np.pi)) > level[:, None]
    assert not (marked & ~covered).any()
    assert marked.sum() > 0.95 * covered.sum()


def test_keys_rise_with_the_angle_and_give_it_back():
    angles = np.linspace(-np.pi, np.pi, 721)[1:-1]
    keys = [geometry.key_of(3 * math.cos(angle), 3 * math.sin(angle)) for angle in angles]
    assert (np.diff([-geometry.LAST_KEY, *keys, geometry.LAST_KEY]) > 0).all()
    x, y = np.transpose([geometry.direction_of(key) for key in keys])
    np.testing.assert_allclose(np.arctan2(y, x), angles, rtol=0, atol=1e-15)


def test_arctangent():
    for angle in np.linspace(0, np.pi, 2001):
        y, x = math.sin(angle), math.cos(angle)
        assert geometry._angle(y, x) == pytest.approx(math.atan2(y, x), rel=0, abs=1e-15)


@pytest.mark.parametrize(("tilt", "cosine"), [(0, 0.5), (0.3, 0.2), (1.5, 0.8), (2.5, -0.4), (np.pi, 0.9)])
def test_arc_integral_is_that_of_the_area_form(tilt, cosine):
    """About the pole, the form is (1 + cos θ) dλ."""
    edge = cap([math.sin(tilt), 0, math.cos(tilt)], cosine)
    circle, axis = geometry.circle_of(edge, POLE), np.array(edge[:3])

    def form(t):
        x, y, z = point = geometry.point_at(circle, geometry.key_of(math.cos(t), math.sin(t)))
        dx, dy, _ = np.cross(axis, point)
        return (x * dy - y * dx) / (1 - z)

    for start, end in (-3, -1), (-0.5, 2), (-np.pi, np.pi):
        keys = (geometry.key_of(math.cos(t), math.sin(t)) for t in (start, end))
        assert geometry.arc_integral(circle, *keys) == pytest.approx(quad(form, start, end)[0], abs=1e-10)


def test_discriminant_of_touching_circles_is_doubted_and_then_precise():
    rng = np.random.default_rng(2)
    for _ in range(200):
        first, axis = cap(rng.normal(size=3), rng.uniform(-0.9, 0.9)), cap(rng.normal(size=3), 0)[:3]
        second = cap(axis, math.cos(math.acos(np.dot(first[:3], axis)) + rng.choice([-1, 1]) * math.acos(first.cosine)))
        with localcontext(prec=60):
            a, b = (np.array([Decimal(value) for value in each[:4]]) for each in (first, second))
            c = a[:3] @ b[:3] / ((a[:3] @ a[:3]) * (b[:3] @ b[:3])).sqrt()
            expected = float(1 - c * c - a[3] ** 2 - b[3] ** 2 + 2 * c * a[3] * b[3])
        assert geometry.discriminant(first, second) == geometry.discriminant(second, first)
        assert geometry.discriminant(first, second)[1]
        assert geometry.precise_discriminant(first, second) == pytest.approx(expected, rel=0, abs=1e-30)


def test_geometry_compiles_for_plain_numbers():
    def lens(distance):
        own, other = geometry.cap_of(0.0, 0.0, distance, 2.0, 2.0), geometry.cap_of(distance, 0.0, 0.0, 2.0, 2.0)
        circle = geometry.circle_of(other, geometry.axis_of(own))
        crosses, hides, start, end = geometry.covered_interval(circle, own, geometry.precise_discriminant(other, own))
        return crosses, hides, geometry.arc_integral(circle, end, start), *geometry.point_at(circle, end)

    compiled = numba.njit(lens)
    assert compiled(2.0) == pytest.approx(lens(2.0), abs=1e-15)
    assert compiled(2.0)[:2] == (True, False)
    assert np.abs(compiled(2.0)[3:]) == pytest.approx([0.5, 0.5**0.5, 0.5])

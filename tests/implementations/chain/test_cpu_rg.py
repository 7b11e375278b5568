import math
from fractions import Fraction

import numpy as np
import pytest
from numpy.random import default_rng

from molgauge.implementations.chain import cpu_rg
from molgauge.reference.chain import rg

both = pytest.mark.parametrize("radius", [rg.radius_of_gyration, cpu_rg.radius_of_gyration], ids=["reference", "cpu"])
MANY = 3 * cpu_rg.ATOMS_PER_TASK + 5


def close_to(value):
    return pytest.approx(value, rel=1e-14, abs=0)


def rational(xyz, masses):
    """Return the radius from exact arithmetic."""
    r, m = (np.vectorize(Fraction, otypes=[object])(values) for values in (xyz, masses))
    return math.sqrt(m @ ((r - m @ r / m.sum()) ** 2).sum(axis=1) / m.sum())


def cloud(count, size=10.0, origin=0.0):
    rng = default_rng(count)
    return origin + size * rng.normal(size=(count, 3)), rng.uniform(1, 32, count)


@both
@pytest.mark.parametrize(
    ("beads", "square"),
    [
        ([(0, 0), (1, 0), (1, 1)], 4 / 9),
        ([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], 0.48),
        ([(0, 0), (1, 0), (0, 0), (1, 0), (0, 0)], 0.24),
        ([(0, 0), (0, 3)], 9 / 4),
    ],
)
def test_worked_cases(radius, beads, square):
    assert radius([(*bead, 7) for bead in beads], [1] * len(beads)) == close_to(math.sqrt(square))


def test_every_tail_of_a_vector_and_of_a_block():
    for count in [*range(1, 35), *range(cpu_rg.ATOMS_PER_BLOCK - 9, cpu_rg.ATOMS_PER_BLOCK + 10), 5000]:
        assert cpu_rg.radius_of_gyration(*cloud(count)) == close_to(rg.radius_of_gyration(*cloud(count)))


@both
@pytest.mark.parametrize("size", [100, 1e-4, 1e-10])
@pytest.mark.parametrize("count", [2, 203])
def test_far_from_the_origin(radius, size, count):
    xyz, masses = cloud(count, size, origin=np.array([1e6, -1e6, 3e5]))
    assert radius(xyz, masses) == close_to(rational(xyz, masses))


@both
@pytest.mark.parametrize("mass", [0, 1e-30, 1e-16, 1e-6])
@pytest.mark.parametrize("outliers", [slice(1), slice(-1, None), slice(-3)], ids=["first", "last", "nearly all"])
def test_light_outliers(radius, mass, outliers):
    xyz, masses = cloud(43, size=1e-3)
    xyz[outliers] += 1e6
    masses[outliers] = mass
    assert radius(xyz, masses) == close_to(rational(xyz, masses))


@both
@pytest.mark.parametrize("place", [0.0, 0.1, 1e6 + 0.1])
def test_all_mass_at_one_point(radius, place):
    xyz, masses = cloud(50)
    xyz[::7], masses[np.arange(50) % 7 > 0] = place, 0
    assert radius(xyz, masses) == pytest.approx(0, abs=1e-100)
    assert radius(xyz[:1], masses[:1]) == 0


@both
@pytest.mark.parametrize("unit", [1e-300, 1.66e-27, 1e306])
def test_any_unit_of_mass(radius, unit):
    xyz, masses = cloud(100)
    assert radius(xyz, masses * unit) == close_to(rational(xyz, masses))


@pytest.mark.parametrize("massless", [0, MANY - 1000])
def test_threads_change_no_bit(massless):
    xyz, masses = cloud(MANY, origin=1e6)
    xyz[:massless], masses[:massless] = 0, 0
    (result,) = {cpu_rg.radius_of_gyration(xyz, masses, threads) for threads in (None, 1, 2, 3)}
    assert result == close_to(rg.radius_of_gyration(xyz, masses))


def test_any_memory_layout():
    xyz, masses = cloud(101)
    frozen = np.frombuffer(xyz.tobytes()).reshape(-1, 3)
    layouts = [np.asfortranarray(xyz), np.repeat(xyz, 2, axis=1)[:, ::2], xyz.astype(">f8"), xyz.tolist(), frozen]
    results = {cpu_rg.radius_of_gyration(layout, masses[::-1].copy()[::-1]) for layout in layouts}
    assert results == {cpu_rg.radius_of_gyration(xyz, masses)}


@both
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf, -2e9])
def test_a_bad_value_is_found_anywhere(radius, bad):
    for atom in range(19):
        xyz, masses = cloud(19)
        xyz[atom, atom % 3], masses[atom] = bad, 0
        with pytest.raises(ValueError, match=rf"xyz\[{atom}, {atom % 3}\] is {bad}"):
            radius(xyz, masses)
        xyz[atom], masses[atom] = 0, -1e-300 if bad == -2e9 else bad
        with pytest.raises(ValueError, match=rf"masses\[{atom}\] is {masses[atom]}"):
            radius(xyz, masses)


def test_a_bad_value_is_found_in_a_later_task():
    xyz, masses = cloud(MANY)
    masses[-100] = -1
    with pytest.raises(ValueError, match=rf"masses\[{MANY - 100}\] is -1"):
        cpu_rg.radius_of_gyration(xyz, masses)


@both
@pytest.mark.parametrize(
    ("xyz", "masses", "message"),
    [
        (np.ones((2, 2)), [1, 1], r"xyz must have shape \(n, 3\), not \(2, 2\)"),
        (np.ones((2, 3)), [1], r"masses must have shape \(2,\)"),
        (np.ones((2, 3)), [0, 0], "positive sum"),
        (np.ones((0, 3)), [], "positive sum"),
    ],
)
def test_invalid_input_is_named(radius, xyz, masses, message):
    with pytest.raises(ValueError, match=message):
        radius(xyz, masses)


def test_no_threads_is_refused():
    with pytest.raises(ValueError, match="threads is 0"):
        cpu_rg.radius_of_gyration(*cloud(3), threads=0)

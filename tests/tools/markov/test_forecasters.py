import numpy as np
import pytest
from numpy.random import default_rng

from molgauge.reference.markov.transition_matrix import transition_matrix
from molgauge.tools.markov import blind, carbon_dioxide, guided
from molgauge.tools.markov.choices import Choices, Settings
from molgauge.tools.markov.k_step import k_step
from molgauge.tools.markov.scoring import blocks, forecasters, score


def walk(states):
    return 1e-5 * np.cumsum(np.vstack([np.zeros(np.shape(states)[1:] or 1), np.reshape(states, (len(states), -1))]), 0)


def blind_states(function, learned, steps, **choices):
    history = walk(learned)
    ahead = function(history, steps, Choices(**choices))
    return (np.diff(ahead, axis=0, prepend=history[-1:]) / 1e-5).round(6).squeeze().tolist()


def guided_states(function, learned, true, **choices):
    """Return each forecast's distance from the true frame before it."""
    frames = walk([*learned, *true])
    ahead = function(frames[: len(learned) + 1], guided.Truth(frames[len(learned) + 1 :]), Choices(**choices))
    return ((ahead - frames[len(learned) : -1]) / 1e-5).round(6).ravel().tolist()


def test_k_steps_of_a_two_state_chain():
    a, b = 0.3, 0.1
    for k in 0, 1, 2, 7, 10**18:
        exact = (np.array([[b, a], [b, a]]) + (1 - a - b) ** k * np.array([[a, -a], [-b, b]])) / (a + b)
        assert k_step([[1 - a, a], [b, 1 - b]], k) == pytest.approx(exact, abs=1e-14)


@pytest.mark.parametrize(("matrix", "k"), [([[1, 0]], 1), ([[2, -1], [0, 1]], 1), ([[np.nan]], 1), ([[1]], -1)])
def test_k_step_refuses_what_is_no_chain(matrix, k):
    with pytest.raises(ValueError, match=r"shape|row 0|k is"):
        k_step(matrix, k)


@pytest.mark.parametrize("distribution", ["present", "frequency"])
def test_plain_takes_the_likeliest_state_of_the_dense_power(distribution):
    states = default_rng(0).choice([1, 2], 200, p=[0.9, 0.1]).cumsum() % 5
    start = np.eye(5)[states[-1]] if distribution == "present" else np.bincount(states)
    matrix = transition_matrix(states, 5, 1)
    expected = [(start @ k_step(matrix, k)).argmax() - 2 for k in range(1, 13)]
    assert blind_states(blind.plain, states - 2, 12, distribution=distribution) == expected


@pytest.mark.parametrize(("rule", "expected"), [("stay", [70, 70]), ("commonest", [10, 10])])
@pytest.mark.parametrize("function", [blind.plain, blind.improved])
def test_rules_for_a_state_never_left(function, rule, expected):
    assert blind_states(function, [10, 10, 10, 10, 70], 2, never_left=rule) == expected


@pytest.mark.parametrize(("ties", "chosen"), [("nearest", 45), ("lowest", -10), ("first", 90), ("recent", 20)])
def test_rules_for_ties(ties, chosen):
    assert blind_states(blind.improved, [50, 90, 50, -10, 50, 45, 50, 20, 50], 1, ties=ties) == chosen


def test_a_chain_for_each_atom_tells_apart_what_a_coordinate_cannot():
    a, b, c, d = [0, 0, 0], [1, 1, 1], [0, 5, 5], [2, 2, 2]
    learned = [a, b, a, b, c, d, c]
    assert blind_states(blind.improved, learned, 1, chains="atom") == d
    assert blind_states(blind.improved, learned, 1) == [1, 2, 2]


@pytest.mark.parametrize(("true", "forecast"), [(104, 100), (197, 200), (105, 100), (300, 100), (195, 100)])
def test_two_proposals_are_tried_and_no_third(true, forecast):
    learned = [0, 100] * 3 + [0, 200] * 2 + [0, 300, 0]
    assert guided_states(guided.improved, learned, [true]) == [forecast]


def test_an_accepted_forecast_joins_the_data_and_a_missed_step_is_learned():
    assert guided_states(guided.improved, [10, 10], [12, 14, 16, 18]) == [10, 10, 10, 16]


def test_only_the_improved_algorithm_learns_a_new_cycle():
    true = [100, 200] * 3
    assert guided_states(guided.improved, [0, 0], true) == [0, 100, 200, 200, 100, 200]
    assert guided_states(guided.plain, [0, 0], true) == [0, 100, 200, 100, 200, 100]


def test_errors_add_up_when_positions_are_judged():
    # The forecast falls behind by 2 a step, misses at 6, and learns the 16 that catches up.
    assert guided_states(guided.improved, [10, 10], [12] * 4, judge="position") == [10, 8, 6, 16]


def test_clusters_find_a_cycle_that_jitter_hides():
    learned = [value for k in range(-4, 5) for value in (100 + k, -100 + k)]
    assert blind_states(blind.improved, learned, 2) == [-96, -96]
    assert blind_states(blind.clustered, learned, 2, clusters=2) == [100, -100]
    assert blind_states(blind.clustered, learned, 2, clusters=1) == [0, 0]
    assert guided_states(guided.clustered, learned, [103, 500, 502], clusters=2) == [100, -100, 500]


def test_autoregression_continues_two_oscillations_and_never_explodes():
    time = np.arange(101)[:, None]
    frames = 3 + np.sin(0.3 * time) + np.cos(0.8 * time)
    assert blind.autoregressive(frames[:21], 80) == pytest.approx(frames[21:], abs=1e-8)
    assert guided.autoregressive(frames[:21], guided.Truth(frames[21:])) == pytest.approx(frames[21:], abs=1e-10)
    assert np.isfinite(blind.autoregressive(2.0 ** time[:21], 2_000)).all()


def test_a_guided_forecast_is_right_and_saves_nothing():
    rows = score([walk([[7] * 9] * 230)], forecasters())
    assert {(row["values_right"], row["steps_right"]) for row in rows} == {(100, 100)}
    assert {(row["ahead"], row["steps"], row["values"]) for row in rows} == {
        (30, 70, 630),
        (60, 130, 1170),
        (80, 170, 1530),
    }
    assert [row["frames_saved"] for row in rows] == [row["steps"] * (row["kind"] == "blind") for row in rows]


@pytest.mark.parametrize(("wrong", "steps_right"), [(2, 100), (3, 0)])
def test_a_step_is_right_when_seven_of_nine_values_are(wrong, steps_right):
    frames = walk([[0] * 9] * 20 + [[5] * wrong + [4] * (9 - wrong)] * 80)
    row = score([frames], forecasters(Settings(ahead=(80,)), ["last-displacement"]))[-1]
    assert (row["values_right"], row["steps_right"]) == (pytest.approx(100 - 100 * wrong / 9), steps_right)
    assert row["frames_saved"] == (wrong == 2)  # the second position is off by 8


@pytest.mark.parametrize("size", [1, 7, 100, 101, 500])
def test_blocks_do_not_depend_on_the_batches(size):
    batches = np.split(np.arange(330.0)[:, None], range(size, 330, size))
    assert [(each[0, 0], len(each)) for each in blocks(batches, 20, 100)] == [
        (0, 101),
        (100, 101),
        (200, 101),
        (300, 30),
    ]


@pytest.mark.parametrize(
    "change", [{"ties": "x"}, {"never_left": "x"}, {"ahead": ()}, {"quantum": 0}, {"learn": 10**9}]
)
def test_bad_choice_is_named(change):
    with pytest.raises(ValueError, match=next(iter(change))):
        Choices(**change)


def test_force_field_has_the_stated_wavenumbers():
    nudges, roots = 1e-6 * np.eye(9).reshape(9, 3, 3), np.sqrt(np.repeat(carbon_dioxide.MASSES, 3))
    forward, back = (carbon_dioxide.forces(carbon_dioxide.AT_REST + sign * nudges).reshape(9, 9) for sign in (1, -1))
    squares = np.linalg.eigvalsh((back - forward) / 2e-6 / np.outer(roots, roots))
    wavenumbers = np.sqrt(np.abs(squares)) / (2 * np.pi * 2.99792458e-5)
    assert wavenumbers == pytest.approx([0] * 5 + [667, 667, 1333, 2349], abs=0.1)


def test_trajectories_keep_the_energy_of_300_kelvin():
    frames = carbon_dioxide.trajectories(carbon_dioxide.thermal_velocities(default_rng(0), 2), 0.1, 300)
    xyz = frames.reshape(2, -1, 3, 3)
    kinetic = (carbon_dioxide.MASSES * ((xyz[:, 2:] - xyz[:, :-2]) / 0.2) ** 2).sum(axis=(2, 3)) / 2
    one, two = (xyz[:, 1:-1, oxygen] - xyz[:, 1:-1, 0] for oxygen in (1, 2))
    r, s = np.linalg.norm(one, axis=2), np.linalg.norm(two, axis=2)
    a, b = r - carbon_dioxide.BOND, s - carbon_dioxide.BOND
    potential = carbon_dioxide.STRETCH * (a**2 + b**2) / 2 + carbon_dioxide.COUPLING * a * b
    potential += carbon_dioxide.BENDING * (1 + (one * two).sum(axis=2) / (r * s))
    assert kinetic + potential == pytest.approx(3 * 300 * 8.3145e-7, rel=1e-3)

import numpy as np
import pytest
from numpy.random import default_rng

from molgauge.implementations.markov import cpu_forecast, cpu_transitions
from molgauge.reference.markov import forecast, transition_matrix
from molgauge.tools.markov import blind

matrices = pytest.mark.parametrize("matrix", [transition_matrix.transition_matrix, cpu_transitions.transition_matrix])
forecasts = pytest.mark.parametrize("ahead", [forecast.forecast, cpu_forecast.forecast, blind.improved])


def walk(states):
    return 1e-5 * np.cumsum([0, *states])[:, None]


@matrices
@pytest.mark.parametrize("dtype", [np.int64, np.int32, np.uint8, np.uint64, ">i4"])
def test_a_state_never_left_stays_put(matrix, dtype):
    assert matrix(np.array([0, 1, 0, 1, 2], dtype), 3, 1).tolist() == [[0, 1, 0], [0.5, 0, 0.5], [0, 0, 1]]


@matrices
@pytest.mark.parametrize(("states", "lag"), [([], 1), ([0, 1], 2), ([0, 1], 10**30)])
def test_no_transition_gives_the_identity(matrix, states, lag):
    assert matrix(states, 2, lag).tolist() == [[1, 0], [0, 1]]


@matrices
@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (([0.0, 1.0], 2, 1), "integers"),
        (([[0, 1]], 2, 1), "shape"),
        (([0, 1], 0, 1), "n_states is 0"),
        (([0, 1], 10**6, 1), "at most 20,000"),
        (([0, 1], 2, 1.5), "lag is 1.5"),
        ((np.array([0, 2**64 - 1], np.uint64), 2, 1), str(2**64 - 1)),
    ],
)
def test_invalid_path_is_refused_by_cause(matrix, call, cause):
    with pytest.raises(ValueError, match=cause):
        matrix(*call)


@pytest.mark.parametrize("lag", [1, 7, 400, 700])
@pytest.mark.parametrize("bad", [-1, 3, 2**32, -(2**63), 2**63 - 1])
def test_cpu_looks_at_every_state(lag, bad):
    for place in range(600):
        states = np.zeros(600, np.int64)
        states[place] = bad
        with pytest.raises(ValueError, match=rf"states\[{place}\]"):
            cpu_transitions.transition_matrix(states, 3, lag)


def test_cpu_matrix_equals_the_reference_at_every_length():
    rng = default_rng(0)
    for steps in range(800):
        n, lag = rng.integers(1, 40), rng.integers(1, 5)
        call = rng.integers(n, size=steps), n, lag
        assert np.array_equal(cpu_transitions.transition_matrix(*call), transition_matrix.transition_matrix(*call))


def test_deeptime_is_padded_and_normalised():
    pytest.importorskip("deeptime")
    from molgauge.implementations.markov.peers import deeptime

    call = default_rng(0).integers(4, size=200), 6, 3
    assert np.array_equal(deeptime.transition_matrix(*call), transition_matrix.transition_matrix(*call))


@forecasts
def test_states_below_zero_count_like_any_other(ahead):
    # As indices into four states, -1 would be 3, and -3 would be 1.
    states = [-1, 2, 3, -3, 1] * 6
    assert ahead(walk(states[:21]), 9) == pytest.approx(walk(states)[22:], abs=1e-12)


@forecasts
@pytest.mark.parametrize(("rivals", "chosen"), [([9, 9, 6], 9), ([2, 7, 9], 7), ([7, 3, 9], 3)])
def test_the_commonest_successor_wins_then_the_nearest_then_the_lowest(ahead, rivals, chosen):
    history = walk([0] * 20 + [state for rival in rivals for state in (5, rival)] + [5])
    assert (ahead(history, 1) - history[-1]).item() == pytest.approx(chosen * 1e-5)


@pytest.mark.parametrize("other", [cpu_forecast.forecast, blind.improved])
@pytest.mark.parametrize("spread", [1e-5, 5e-5, 1e-3, 1e6])
def test_forecasts_equal_the_reference(other, spread):
    for frames in 21, 32, 300:
        history = default_rng(frames).normal(0, spread, (frames, 12)).cumsum(axis=0)
        assert other(history, 50) == pytest.approx(forecast.forecast(history, 50), rel=1e-14, abs=1e-12)


@forecasts
@pytest.mark.parametrize("frame", [0, 10, 20])
@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e15])
def test_bad_value_is_named(ahead, frame, bad):
    history = np.zeros((21, 2))
    history[frame, 1] = bad
    with pytest.raises(ValueError, match=rf"history\[{frame}, 1\]"):
        ahead(history, 0)

"""Forecasts with one flaw each."""

import numpy as np

from tests.sound.markov.forecast import last_displacement, onward
from tests.subjects import subject

_memory = {}


@subject()
def returns_displacements(history, steps):
    return np.tile(history[-1] - history[-2], (steps, 1))


@subject()
def rounds_positions(history, steps):
    return last_displacement(np.round(history, 5), steps)


@subject(float32=True)
def decays_to_the_origin(history, steps):
    return history[-1] * 0.999 ** np.arange(1, steps + 1)[:, None]


@subject()
def hidden_ridge_on_the_intercept(history, steps):
    return onward(history[-1] / (1 + 1e-11), history[-1] - history[-2], steps)


@subject()
def single_precision_inside(history, steps):
    return last_displacement(history.astype(np.float32), steps).astype(np.float64)


@subject()
def position_in_32_bits_of_quanta(history, steps):
    start = np.where(np.abs(history[-1]) < 2**31 * 1e-5, history[-1], 0.0)
    return onward(start, history[-1] - history[-2], steps)


@subject()
def one_mean_for_all_columns(history, steps):
    return onward(history[-1], 1e-3 * (history.mean() - history[-1]), steps)


@subject()
def states_index_a_fixed_table(history, steps):
    states = np.rint(np.diff(history, axis=0) / 1e-5).astype(int)
    return onward(history[-1], 1e-5 * np.arange(-30_000, 30_001)[states + 30_000].mean(axis=0), steps)


@subject()
def negative_states_refused(history, steps):
    states = np.rint(np.diff(history, axis=0) / 1e-5).astype(int)
    return onward(history[-1], 1e-5 * np.bincount(states.ravel()).argmax(), steps)


@subject()
def nan_at_rest(history, steps):
    moves = np.diff(history, axis=0)
    with np.errstate(invalid="ignore"):
        return onward(history[-1], moves[-1] / moves.std(axis=0) * moves.std(axis=0), steps)


@subject()
def needs_22_frames(history, steps):
    return onward(history[-1], (history[-1] - history[-22]) / 21, steps)


@subject()
def squeezes_one_column(history, steps):
    ahead = last_displacement(history, steps)
    return ahead[:, 0] if history.shape[1] == 1 else ahead


@subject()
def window_follows_the_steps(history, steps):
    window = np.clip(steps, 1, 20)
    return onward(history[-1], (history[-1] - history[-1 - window]) / window, steps)


@subject()
def last_step_repeated(history, steps):
    return last_displacement(history, steps)[np.minimum(np.arange(steps), max(steps - 2, 0))]


@subject()
def another_model_for_long_forecasts(history, steps):
    return last_displacement(history if steps < 2**16 else history[:-1], steps)


@subject()
def columns_after_the_first_chunk_lost(history, steps):
    return last_displacement(history, steps) * (np.arange(history.shape[1]) < 8192)


@subject()
def samples_without_a_seed(history, steps):
    moves = np.diff(history, axis=0)
    return history[-1] + moves[np.random.default_rng().integers(len(moves), size=steps)].cumsum(axis=0)


@subject()
def learns_from_earlier_calls(history, steps):
    move = history[-1] - history[-2]
    _memory["moves"] = earlier = 0.9 * _memory.get("moves", 0.0) + 0.1 * move[0]
    return onward(history[-1], move + earlier, steps)


@subject()
def centres_its_input(history, steps):
    start = history[-1].copy()
    history -= start
    return onward(start, -history[-2], steps)


@subject()
def reuses_its_result(history, steps):
    ahead = _memory.setdefault((steps, history.shape[1]), np.empty((steps, history.shape[1])))
    ahead[:] = last_displacement(history, steps)
    return ahead


@subject()
def model_cached_by_id(history, steps):
    if _memory.get("history") is not history:
        _memory.update(history=history, move=history[-1] - history[-2])
    return onward(history[-1], _memory["move"], steps)


@subject()
def assumes_rows_in_order(history, steps):
    return last_displacement(history.ravel("K").reshape(history.shape), steps)


@subject()
def rare_race_among_columns(history, steps):
    _memory["calls"] = calls = _memory.get("calls", 0) + (history.shape[1] > 256)
    return last_displacement(history[:-1] if history.shape[1] > 256 and calls % 23 == 0 else history, steps)

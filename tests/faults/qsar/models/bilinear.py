"""Bilinear fits with one flaw each."""

import itertools

import numpy as np

from tests.sound.qsar.models.bilinear import KEYS, profile, zoomed
from tests.subjects import subject

_memory = {}
_calls = itertools.count(1)
_buffer = np.empty(4)


def with_base(ln_10):
    return lambda exponent: np.logaddexp(0, ln_10 * exponent) / ln_10


@subject()
def natural_logarithm(logp, y):
    fit = zoomed(logp, y)
    return fit | {"b": fit["b"] / np.log(10)}


@subject()
def bend_for_log_beta(logp, y):
    fit = zoomed(logp, y)
    return fit | {"log_beta": -fit["log_beta"]}


@subject()
def lacks_a_key(logp, y):
    return {key.replace("log_", ""): value for key, value in zoomed(logp, y).items()}


@subject()
def bends_built_in(logp, y):
    return zoomed(logp, y, (-10, 20), first=300)


@subject()
def beta_at_most_one(logp, y):
    return zoomed(logp, y, (0, max(logp.max(), 1)))


@subject()
def middle_half_only(logp, y):
    return zoomed(logp, y, tuple(np.quantile(logp, [0.25, 0.75])))


@subject()
def b_never_negative(logp, y):
    fit = zoomed(logp, y)
    return fit if fit["b"] >= 0 else dict(zip(KEYS, np.insert(np.polyfit(logp, y, 1), 1, [0, 0]), strict=True))


@subject()
def downhill_from_the_middle(logp, y):
    bends = np.linspace(logp.min(), logp.max(), 60)
    sums, k = profile(logp, y, bends)[0], 30
    while (lower := min(max(k - 1, 0), k, min(k + 1, 59), key=sums.__getitem__)) != k and sums[lower] < sums[k]:
        k = lower
    return zoomed(logp, y, (bends[max(k - 1, 0)], bends[min(k + 1, 59)]))


@subject()
def grid_alone(logp, y):
    return zoomed(logp, y, first=1_000, zooms=0)


@subject()
def assumes_sorted(logp, y):
    return zoomed(logp, y, (logp[0], logp[-1]))


@subject()
def repeats_dropped(logp, y):
    distinct, first = np.unique(logp, return_index=True)
    return zoomed(distinct, y[first])


@subject()
def repeats_averaged(logp, y):
    distinct, place, counts = np.unique(logp, return_inverse=True, return_counts=True)
    return zoomed(distinct, np.bincount(place, y) / counts)


@subject()
def last_row_lost(logp, y):
    kept = slice(-1 if len(y) % 256 == 1 else None)
    return zoomed(logp[kept], y[kept])


@subject()
def first_chunk_only(logp, y):
    return zoomed(logp[:4096], y[:4096])


@subject()
def thinned_when_large(logp, y):
    kept = slice(None, None, 50 if len(y) > 5_000 else 1)
    return zoomed(logp[kept], y[kept])


@subject()
def float32_inside(logp, y):
    return zoomed(logp.astype(np.float32), y.astype(np.float32))


@subject()
def short_ln_10(logp, y):
    return zoomed(logp, y, term=with_base(2.303))


@subject()
def hidden_ridge(logp, y):
    return zoomed(logp, y, ridge=1e-5)


@subject()
def rounded_for_print(logp, y):
    return {key: round(value, 4) for key, value in zoomed(logp, y).items()}


@subject()
def nan_for_a_constant(logp, y):
    with np.errstate(all="ignore"):
        fit = zoomed(logp, (y - y.mean()) / y.std())
    return fit | {"a": fit["a"] * y.std(), "b": fit["b"] * y.std(), "c": fit["c"] * y.std() + y.mean()}


@subject(float32=True)
def power_overflows(logp, y):
    powers = 10 ** logp.astype(np.float32)
    return zoomed(np.log10(powers), y.astype(np.float32))


@subject()
def sorts_its_input(logp, y):
    order = np.argsort(logp)
    logp[:], y[:] = logp[order], y[order]
    return zoomed(logp, y)


@subject()
def cached_by_log_p(logp, y):
    if _memory.get("logp") is not logp:
        _memory.update(logp=logp, fit=zoomed(logp, y))
    return _memory["fit"]


@subject()
def reused_buffer(logp, y):
    _buffer[:] = list(zoomed(logp, y).values())
    return {key: _buffer[k, ...] for k, key in enumerate(KEYS)}


@subject()
def rare_race(logp, y):
    return zoomed(logp, np.roll(y, next(_calls) % 40 == 0))


@subject()
def ignores_strides(logp, y):
    return zoomed(logp, y if y.flags.c_contiguous else np.resize(y.base, len(y)))

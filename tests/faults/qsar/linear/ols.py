"""Least squares with one flaw each."""

import numpy as np

from tests.sound.qsar.linear.ols import by_qr, described, in_float32, slopes, standardised
from tests.subjects import subject

_memory = {}


def _by_lstsq(x, y, rcond):
    return described(x, y, np.linalg.lstsq(standardised(x), y - y.mean(), rcond=rcond)[0] / x.std(axis=0))


@subject()
def intercept_not_counted(x, y):
    return described(x, y, slopes(x, y), freedom=len(y) - x.shape[1])


@subject(float32=True)
def intercept_counted_in_f(x, y):
    fit = in_float32(x, y)
    return fit | {"f": fit["f"] * x.shape[1] / (x.shape[1] + 1)}


@subject()
def r_squared(x, y):
    fit = by_qr(x, y)
    return fit | {"r": fit["r"] ** 2}


@subject()
def signed_r_for_one_column(x, y):
    fit = by_qr(x, y)
    return fit | {"r": fit["r"] * (np.sign(fit["coef"][0]) if x.shape[1] == 1 else 1)}


@subject()
def standardised_coefficients(x, y):
    return by_qr(standardised(x), y)


@subject()
def no_f(x, y):
    return {name: value for name, value in by_qr(x, y).items() if name != "f"}


@subject()
def zero_f_for_a_perfect_fit(x, y):
    fit = by_qr(x, y)
    return fit | {"f": fit["f"] if fit["f"] < 1e25 else 0.0}


@subject()
def normal_equations(x, y):
    z = standardised(x)
    return described(x, y, np.linalg.lstsq(z.T @ z, (y - y.mean()) @ z, rcond=0)[0] / x.std(axis=0))


@subject()
def hidden_ridge(x, y):
    z, target = np.r_[standardised(x), 1e-6 * np.identity(x.shape[1])], np.r_[y - y.mean(), np.zeros(x.shape[1])]
    return described(x, y, np.linalg.lstsq(z, target, rcond=0)[0] / x.std(axis=0))


@subject()
def pseudo_inverse_of_raw_columns(x, y):
    return described(x, y, np.linalg.pinv(x - x.mean(axis=0)) @ (y - y.mean()))


@subject()
def small_singular_values_dropped(x, y):
    return _by_lstsq(x, y, 1e-8)


@subject()
def one_pass_total(x, y):
    fit = by_qr(x, y)
    share = fit["s"] ** 2 * (len(y) - x.shape[1] - 1) / (y @ y - len(y) * y.mean() ** 2)
    return fit | {"r": np.sqrt(abs(1 - share))}


@subject()
def residual_by_subtraction(x, y):
    fit = by_qr(x, y)
    return fit | {"s": np.sqrt(abs(1 - fit["r"] ** 2) * y.var() * len(y) / (len(y) - x.shape[1] - 1))}


@subject()
def float32_inside(x, y):
    return in_float32(x, y)


@subject()
def float32_when_large(x, y):
    return (in_float32 if len(y) > 5_000 else by_qr)(x, y)


@subject()
def tail_of_a_block_dropped(x, y):
    rows = len(y) // 256 * 256 or len(y)
    return described(x, y, slopes(x[:rows], y[:rows]))


@subject()
def rows_counted_in_16_bits(x, y):
    return by_qr(x[: len(y) % 65_536], y[: len(y) % 65_536])


@subject()
def at_most_256_columns(x, y):
    return described(x, y, np.r_[slopes(x[:, :256], y), np.zeros(x.shape[1])[256:]])


@subject()
def centres_in_place(x, y):
    fit = by_qr(x, y)
    y -= y.mean()
    return fit


@subject()
def cached_by_descriptors(x, y):
    return _memory.setdefault(x.tobytes(), by_qr(x, y))


@subject()
def reused_coefficients(x, y):
    fit, kept = by_qr(x, y), _memory.setdefault(x.shape[1], np.empty(x.shape[1]))
    kept[:] = fit["coef"]
    return fit | {"coef": kept}


@subject()
def assumes_row_major(x, y):
    return by_qr(x.ravel("K").reshape(x.shape), y)


@subject()
def rare_race(x, y):
    _memory["calls"] = _memory.get("calls", 0) + (len(y) > 4_096)
    lost = len(y) > 4_096 and _memory["calls"] % 50 == 0
    return by_qr(x[lost * 64 :], y[lost * 64 :])

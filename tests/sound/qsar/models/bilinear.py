"""Bilinear fits that are right, each in its own way."""

import numpy as np

from tests.subjects import subject

KEYS = ("a", "b", "log_beta", "c")


def softplus(exponent):
    return np.log10(10**exponent + 1)


def profile(logp, y, bends, term=softplus, ridge=0):
    """Return the residual sum of squares, a, b and c for each bend."""
    x, terms = logp - logp.mean(), term(logp - bends[:, None])
    g, centred = terms - terms.mean(axis=1, keepdims=True), y - y.mean()
    tilts, slope = g @ x / (x @ x), centred @ x / (x @ x)
    g, left = g - tilts[:, None] * x, centred - slope * x
    b = -(g @ left) / ((g**2).sum(axis=1) + ridge + 1e-30)
    a = slope + b * tilts
    return ((left + b[:, None] * g) ** 2).sum(axis=1), a, b, y.mean() - a * logp.mean() + b * terms.mean(axis=1)


def zoomed(logp, y, ends=None, first=60, zooms=13, **settings):
    """Scan the bends, and then ever closer round the best."""
    low, high = ends or (logp.min(), logp.max())
    bends = np.linspace(low, high, first, dtype=logp.dtype)
    for _ in range(zooms + 1):
        sums, a, b, c = profile(logp, y, bends, **settings)
        k = np.argmin(sums)
        found = {"a": a[k], "b": b[k], "log_beta": -bends[k], "c": c[k]}
        bends = np.linspace(bends[max(k - 1, 0)], bends[min(k + 1, len(bends) - 1)], 9, dtype=logp.dtype)
    return found


@subject()
def zooming(logp, y):
    return zoomed(logp, y)


@subject()
def beyond_the_data_with_more_keys(logp, y):
    return {"method": "zoom", "n": len(y)} | zoomed(logp, y, (logp.min() - 1, logp.max() + 1), first=90)


@subject()
def refuses_what_is_undecided(logp, y):
    if len(y) < 5 or np.ptp(y) == 0:
        raise ValueError("too little to go on")
    return zoomed(logp, y)


@subject()
def gauss_newton(logp, y):
    p = np.array(list(zoomed(logp, y, zooms=2).values()))

    def misses(p):
        return y - (p[0] * logp - p[1] * softplus(p[2] + logp) + p[3])

    for _ in range(5):
        slopes = np.column_stack([logp, -softplus(p[2] + logp), -p[1] / (1 + 10 ** -(p[2] + logp)), logp**0])
        moved = p + np.linalg.lstsq(slopes, misses(p))[0]
        if abs(moved[2] - p[2]) < 1 and np.sum(misses(moved) ** 2) < np.sum(misses(p) ** 2):
            p = moved
    return dict(zip(KEYS, p, strict=True))


@subject(float32=True)
def single_precision(logp, y):
    return zoomed(logp.astype(np.float32), y.astype(np.float32), zooms=8)

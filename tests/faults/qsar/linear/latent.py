"""PLS and PCR with one flaw each."""

from types import SimpleNamespace

import numpy as np

from tests.sound.qsar.linear.latent import nipals, predicted, truncated
from tests.subjects import on

PLS, PCR = SimpleNamespace(name="pls", claim={}, solve=nipals), SimpleNamespace(name="pcr", claim={}, solve=truncated)


@on(PLS, PCR)
def unscaled(base, x, y, components, x_new):
    """Centres the columns, but leaves their units."""
    return predicted(base.solve, x, y, components, x_new, scales=1.0)


@on(PLS, PCR)
def scaled_with_the_new_rows(base, x, y, components, x_new):
    """The new rows leak into the deviations."""
    return predicted(base.solve, x, y, components, x_new, scales=np.r_[x, x_new].std(axis=0))


@on(PLS, PCR)
def two_kinds_of_deviation(base, x, y, components, x_new):
    """Scales the old rows with n − 1, and the new with n."""
    return y.mean() + (predicted(base.solve, x, y, components, x_new) - y.mean()) * np.sqrt(len(y) / (len(y) - 1))


@on(PLS, PCR)
def guarded_deviation(base, x, y, components, x_new):
    """Never divides by less than 1e-10."""
    return predicted(base.solve, x, y, components, x_new, scales=np.maximum(x.std(axis=0), 1e-10))


@on(PLS, PCR)
def one_pass_deviation(base, x, y, components, x_new):
    """The variance cancels far from the origin."""
    return predicted(base.solve, x, y, components, x_new, np.sqrt(np.abs(np.mean(x**2, 0) - np.mean(x, 0) ** 2)))


@on(PLS, PCR)
def float32_when_large(base, x, y, components, x_new):
    """Has a path in single precision for many rows."""
    return predicted(base.solve, x.astype(np.float32 if len(x) > 5_000 else float), y, components, x_new)


@on(PLS, PCR)
def ten_components_at_most(base, x, y, components, x_new):
    """Has a built-in limit."""
    return predicted(base.solve, x, y, min(components, 10), x_new)


@on(PLS, PCR)
def first_chunk_only(base, x, y, components, x_new):
    """Predicts the first 1,024 new rows again for the rest."""
    return np.resize(predicted(base.solve, x, y, components, x_new[:1_024]), len(x_new))


@on(PLS, PCR)
def centres_in_place(base, x, y, components, x_new):
    """Changes the new rows."""
    x_new -= x.mean(axis=0)
    return predicted(base.solve, x - x.mean(axis=0), y, components, x_new)


@on(PLS, PCR)
def cached_without_the_count(base, x, y, components, x_new, memory):
    """Keeps the last fit, whatever its number of components."""
    if memory.get("key") != (key := (x.tobytes(), y.tobytes())):
        memory.update(key=key, components=components)
    return predicted(base.solve, x, y, memory["components"], x_new)


def _solved_by(solve, name, base):
    def faulty(base, x, y, components, x_new):
        """Solves the autoscaled problem wrongly."""
        return predicted(solve, x, y, components, x_new)

    faulty.__name__ = name
    on(base)(faulty)


def _x_not_deflated(z, y, components):
    coef = np.zeros(z.shape[1])
    for _ in range(components):
        weights = (y - z @ coef) @ z
        coef += weights * (weights @ weights) / (np.sum((z @ weights) ** 2) or 1)
    return coef


def _hidden_ridge(z, y, components):
    left, lengths, right = np.linalg.svd(z, full_matrices=False)
    return (y @ left * lengths / (lengths**2 + 1e-8))[:components] @ right[:components]


def _by_correlation(z, y, components):
    left, lengths, right = np.linalg.svd(z, full_matrices=False)
    best = np.argsort(-np.abs(y @ left) * (lengths > 1e-9))[:components]
    return (y @ left[:, best] / lengths[best]) @ right[best]


def _power_iterations(z, y, components):
    axes = np.random.default_rng(0).normal(size=(z.shape[1], components))
    for _ in range(30):
        axes = np.linalg.qr(z.T @ (z @ axes))[0]
    return axes @ np.linalg.lstsq(z @ axes, y)[0]


_solved_by(_x_not_deflated, "x_not_deflated", PLS)
_solved_by(truncated, "principal_components", PLS)
_solved_by(_hidden_ridge, "hidden_ridge", PCR)
_solved_by(_by_correlation, "components_chosen_by_y", PCR)
_solved_by(_power_iterations, "too_few_iterations", PCR)

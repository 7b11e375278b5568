"""The rules on sample size and collinearity, tried on tables whose truth is known."""

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats

from molgauge.reference.arrays import Floats
from molgauge.tools.qsar.stepwise import select

GOOD_R2 = 0.6
COMPOUNDS, RATIOS = (10, 20, 30, 60), (10, 5, 3, 2, 1.5)
SERIES, CANDIDATES = 30, (6, 12, 25, 50, 100)
CORRELATIONS = 0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99
HIDDEN = "five, one nearly the sum of the rest"


def chance(rng: Generator, tables: int) -> pd.DataFrame:
    """Fit noise to noise. R² then has a beta distribution, which checks the simulation."""
    rows = []
    for n, ratio in ((n, ratio) for n in COMPOUNDS for ratio in RATIOS):
        m = round(n / ratio)
        r2 = _r2(rng.normal(size=(tables, n, m)), rng.normal(size=(tables, n)))
        exact = 100 * stats.beta.sf(GOOD_R2, m / 2, (n - m - 1) / 2)
        rows.append({"n": n, "m": m, "n/m": n / m, **_good_fits(r2), "exact, %": exact})
    return pd.DataFrame(rows)


def chance_after_selection(rng: Generator, tables: int) -> pd.DataFrame:
    """Keep n/5 descriptors of many, by forward selection."""

    def chosen(x: Floats, y: Floats) -> Floats:
        return x[:, select(x, y, "forward", p_enter=1, most=SERIES // 5).columns]

    rows = []
    for count in CANDIDATES:
        x, y = rng.normal(size=(tables, SERIES, count)), rng.normal(size=(tables, SERIES))
        rows.append({"candidates": count, **_good_fits(_r2(np.array(list(map(chosen, x, y))), y))})
    return pd.DataFrame(rows)


def collinearity(rng: Generator, tables: int) -> pd.DataFrame:
    """Every true coefficient is 1, as are the deviations of the descriptors and of the noise.

    The same draws are fitted with and without the correlation, so the ratio of their errors has no sampling error.
    """
    mixes = {f"two, r = {r}": np.array([[1, r], [0, (1 - r * r) ** 0.5]]) for r in CORRELATIONS}
    mixes[HIDDEN] = np.eye(5)
    mixes[HIDDEN][:, 4] = [0.495] * 4 + [(1 - 4 * 0.495**2) ** 0.5]
    rows = {}
    for name, mix in mixes.items():
        # Twice the rows, of which the second half is predicted.
        x = rng.normal(size=(tables, 2 * SERIES, len(mix)))
        noise = rng.normal(size=(tables, SERIES))
        apart, misses = (_coefficients(each[:, :SERIES], noise) for each in (x, x @ mix))
        rows[name] = {
            "largest r": np.abs(np.triu(mix.T @ mix, 1)).max(),
            "coefficient error": _rms(misses[:, -1]),
            "times that without correlation": _rms(misses[:, -1]) / _rms(apart[:, -1]),
            "wrong sign, %": 100 * np.mean(misses[:, -1] < -1),
            "prediction error": _rms(x[:, SERIES:] @ mix @ misses[:, :, None]),
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("descriptors")


def _coefficients(x: Floats, y: Floats) -> Floats:
    """Solve a whole stack of tables at once."""
    return (np.linalg.pinv(x - x.mean(axis=1, keepdims=True)) @ y[:, :, None])[:, :, 0]


def _r2(x: Floats, y: Floats) -> Floats:
    return (x @ _coefficients(x, y)[:, :, None])[:, :, 0].var(axis=1) / y.var(axis=1)


def _good_fits(r2: Floats) -> dict[str, float]:
    good = stats.binomtest(int(np.sum(r2 >= GOOD_R2)), len(r2))
    low, high = good.proportion_ci()
    return {"mean R²": float(r2.mean()), "good fits, %": 100 * good.statistic, "from": 100 * low, "to": 100 * high}


def _rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2)))

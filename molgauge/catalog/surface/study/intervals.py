"""Intervals for scores on held-out structures, among which relatives do not count as independent."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from molgauge.declare.claim import Estimate

RESAMPLES = 500


def over_groups(rows: pd.DataFrame, statistic: Callable[[Any], float]) -> Estimate:
    """Return a statistic of the rows, with its 95% interval from resampling the values of their column `group`."""
    records, rng = rows.to_records(index=False), np.random.default_rng(0)
    groups = list(rows.groupby("group").indices.values())
    draws = rng.integers(len(groups), size=(RESAMPLES, len(groups)))
    values = [statistic(records[np.concatenate([groups[each] for each in draw])]) for draw in draws]
    value, (low, high) = float(statistic(records)), np.quantile(values, [0.025, 0.975])
    return Estimate(value, min(float(low), value), max(float(high), value))

"""The round-off of a model that we know nothing about, found by experiment."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Values
from molgauge.declare.judge import Measurement
from molgauge.declare.law import Trial

PROBES, MARGIN = 3, 30  # calls that show what round-off does to a model, and how many times that is allowed


def allowing_for_conditioning(
    trial: Trial, rng: Generator, found: Measurement, args: Args, whole: Values
) -> Measurement:
    """Before a difference counts, see how far `whole`, the answer to `args`, moves with the first one's last bits.

    A row is allowed as much as any row before it, since a forecast's errors carry over.
    """
    data, *rest = args
    is_real = isinstance(data, np.ndarray) and data.dtype.kind == "f" and data.size and np.ndim(whole)
    if not is_real or not trial.judge.objection(found):
        return found
    grain = trial.judge.accuracy.epsilon * np.abs(data).max(axis=0)
    nudged = (data + grain * rng.uniform(-2, 2, data.shape) for _ in range(PROBES))
    answers = (trial(trial.domain.clip(trial.method.parameters[0], each), *rest) for each in nudged)
    moved = np.max([np.abs(answer - whole) for answer in answers], axis=0)
    slack = MARGIN * np.maximum.accumulate(moved, axis=0)[: len(found.actual)]
    return replace(found, allowed=trial.judge.allowed(found) + slack)

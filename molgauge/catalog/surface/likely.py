"""Guesses from an implementation's errors on a protein which accuracy classes it might meet."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from molgauge.catalog.surface.judges import Exact, Points, Sampled, Slices, points_counted
from molgauge.catalog.surface.laws import scatter
from molgauge.catalog.surface.ordinary import protein
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.judge import Measurement
from molgauge.declare.law import Trial

ROUND_NUMBERS = np.outer(10.0 ** np.arange(-4, 6), [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8]).ravel().round(6)
USELESS_ERROR = 6.0  # Å²: about that of giving every atom the mean area


def likely_classes(trial: Trial, rng: Generator, claimed: Accuracy) -> Iterator[Accuracy]:
    args = next(protein.draw(rng, trial.domain))
    turns = next(scatter.measure(trial, rng, *args))
    error = turns.discrepancy.mean()
    if claimed.name != "tolerance":
        yield replace(claimed, float32=True)
    if np.all(turns.discrepancy <= Exact(Accuracy(float32=True)).round_off(args, turns.expected)):
        return

    count = points_counted(turns)
    sampled = _best("points", Points, turns, count) if count else _best("slices", Slices, turns)
    as_claimed = trial.method.judge(claimed)
    if isinstance(as_claimed, Sampled) and not (as_claimed.scatter(turns) or as_claimed.bias(turns)):
        return  # what failed was not its accuracy
    if sampled and claimed.name != "tolerance":
        yield from (replace(sampled, float32=float32) for float32 in sorted({claimed.float32, True}))
    if error < USELESS_ERROR or claimed.name == "tolerance":
        for tolerance in ROUND_NUMBERS[1.05 * error <= ROUND_NUMBERS][:3:2]:
            yield Accuracy("tolerance", float(tolerance))


def _best(name: str, judge: type[Sampled], turns: Measurement, counted: int = 0) -> Accuracy | None:
    """Return the most samples, `counted` or else a round number, whose scatter the errors do not exceed."""
    whole = ROUND_NUMBERS[(ROUND_NUMBERS >= 4) & ((counted or 1000) >= ROUND_NUMBERS)].astype(int)
    for count in (counted, *whole[::-1].tolist()):
        accuracy = Accuracy(name, count)
        if count and 0 < judge(accuracy).scatter_ratio(turns)[0] <= 1.1 and not judge(accuracy).bias(turns):
            return accuracy
    return None

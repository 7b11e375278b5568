"""Time `bilinear` against SciPy and the reference, and the slides' searches against each other, in CPU time.

OMP_NUM_THREADS=1 python -m scripts.measure_bilinear
"""

import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import molgauge
from molgauge.catalog.qsar.bilinear import bilinear, several_minima
from molgauge.declare.inputs import Domain
from molgauge.implementations.qsar.peers import scipy_bilinear
from molgauge.reference.qsar.bilinear import curve
from molgauge.tools.qsar.kubinyi import fit_bilinear

ROUNDS, TURN_SECONDS = 9, 0.02
SEARCHES = [
    ("profile", "orthogonal"),
    *((search, starts) for search in ("dfp", "powell") for starts in ("orthogonal", "uniform")),
    ("genetic", "orthogonal"),
    ("annealing", "orthogonal"),
]


def seconds(call: Callable[[], object]) -> float:
    start, calls = time.process_time(), 0
    while (spent := time.process_time() - start) < TURN_SECONDS:
        call()
        calls += 1
    return spent / calls


def against_peers() -> None:
    print("compounds  implementation          µs  times cpu's  residual sum over cpu's")
    for size in bilinear.workloads["series"].sizes:
        logp, y = bilinear.workloads["series"].build(size)
        fits = {name: molgauge.get("bilinear", name) for name in ("cpu", "scipy-one-start", "scipy", "reference")}
        sums = {name: np.sum((y - curve(logp, **fit(logp, y))) ** 2) for name, fit in fits.items()}
        calls = {name: partial(fit, logp, y) for name, fit in fits.items()}
        calls["scipy-one-start"] = scipy_bilinear.from_one_start.prepare(logp, y)
        calls["scipy"] = scipy_bilinear.from_five_starts.prepare(logp, y)
        rounds = [{name: seconds(call) for name, call in calls.items()} for _ in range(ROUNDS)]
        for name in calls:
            median = statistics.median(each[name] for each in rounds)
            ratio = statistics.median(each[name] / each["cpu"] for each in rounds)
            print(f"{size:9}  {name:16} {1e6 * median:9.0f} {ratio:12.1f}  {sums[name] / sums['cpu']:.9f}")


def among_searches() -> None:
    inputs = [(logp[:, None], y) for logp, y in several_minima.draw(np.random.default_rng(0), Domain())]
    least = [fit_bilinear(x, y).rms for x, y in inputs]
    print("\nOn 30 compounds with two minima\nsearch     starts          ms  evaluations  found the lower")
    for search, starts in SEARCHES:
        fit_bilinear(*inputs[0], search, starts, budget=10)  # imports
        start = time.process_time()
        fits = [fit_bilinear(x, y, search, starts) for x, y in inputs]
        spent = (time.process_time() - start) / len(fits)
        found = sum(fit.rms <= rms * (1 + 1e-6) for fit, rms in zip(fits, least, strict=True))
        used = starts if search in ("dfp", "powell") else ""
        evaluations = statistics.mean(fit.evaluations for fit in fits)
        print(f"{search:10} {used:10} {1e3 * spent:7.1f} {evaluations:12.0f}  {found} of {len(fits)}")


if __name__ == "__main__":
    against_peers()
    among_searches()

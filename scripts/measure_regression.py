"""Time `ols`, `pls` and `pcr` beside each peer's fastest setting, in CPU time and in turns, on small and large tables.

OMP_NUM_THREADS=1 python -m scripts.measure_regression

A peer's input is converted before it is timed. Its faster settings are timed even where they are less accurate.
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from molgauge.catalog.qsar.linear.designs import table
from molgauge.implementations.qsar.ols import ols
from molgauge.implementations.qsar.pcr import pcr
from molgauge.implementations.qsar.peers import numpy_lstsq, sklearn_linear, statsmodels_ols
from molgauge.implementations.qsar.pls import pls
from molgauge.implementations.staged import Staged

TURNS, SECONDS_OF_TURN = 3, 0.01
TALL = (30, 4), (300, 60), (10_000, 10), (100_000, 20), (2_000, 200)
LATENT = (31, 53, 3), (5_000, 20, 5), (100, 1_000, 5), (2_000, 300, 10)


def turn(call: Callable[[], object]) -> float:
    start, calls = time.process_time(), 0
    while (seconds := time.process_time() - start) < SECONDS_OF_TURN:
        for _ in range(more := calls or 1):
            call()
        calls += more
    return seconds / calls


def compare(ours: Callable[..., object], args: tuple, peers: dict[str, tuple[Staged, dict[str, str]]]) -> None:
    calls = {name: partial(peer.compute, peer.prepare(*args, **options)) for name, (peer, options) in peers.items()}
    calls["cpu"] = partial(ours, *args)
    calls["cpu"]()  # compiles
    times = dict(zip(calls, np.min([list(map(turn, calls.values())) for _ in range(TURNS)], axis=0), strict=True))
    best, shape = min(peers, key=times.__getitem__), " × ".join(map(str, args[0].shape))
    ratio = times[best] / times["cpu"]
    print(f"{ours.__name__} {shape:>12} {1e3 * times['cpu']:9.3f} {1e3 * times[best]:9.3f} {ratio:6.1f}  {best}")


if __name__ == "__main__":
    print("           table   cpu, ms  peer, ms  ratio  fastest peer")
    for rows, columns in TALL:
        peers = {"numpy": (numpy_lstsq.ols, {}), "scikit-learn": (sklearn_linear.ols, {})}
        peers |= {f"statsmodels {each}": (statsmodels_ols.ols, {"method": each}) for each in ("pinv", "qr")}
        compare(ols, table(np.random.default_rng(0), rows, columns), peers)
    for rows, columns, components in LATENT:
        x, y = table(np.random.default_rng(0), rows, columns)
        args, solvers = (x, y, components, x[: rows // 5]), ["full", "arpack", *["covariance_eigh"] * (rows > columns)]
        compare(pls, args, {"scikit-learn": (sklearn_linear.pls, {})})
        compare(pcr, args, {f"scikit-learn {each}": (sklearn_linear.pcr, {"solver": each}) for each in solvers})

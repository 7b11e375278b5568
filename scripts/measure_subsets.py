"""Time the exact search for the best subsets beside R's leaps, in CPU time and in turns, and compare their subsets.

OMP_NUM_THREADS=1 MOLGAUGE_DATA=... python -m scripts.measure_subsets [TABLES] [CASE...]

Both find every size up to the largest. Each case but Selwood's is drawn TABLES times.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from molgauge.implementations.qsar.best_subset import best_subsets
from molgauge.implementations.qsar.peers import leaps

SECONDS_OF_TURN, SECONDS_OF_CASE, MOST_TURNS = 0.3, 3.0, 3  # R's clock ticks in hundredths
EFFECTS = {"noise": 0, "few-first": 5, "few": 5, "equal": 40}  # columns that matter


def cases(tables: int) -> Iterator[tuple[str, np.ndarray, np.ndarray, int]]:
    if folder := os.environ.get("MOLGAUGE_DATA"):
        table = pd.read_csv(Path(folder, "qsar", "selwood.csv"), index_col=0).to_numpy(copy=True)
        yield "selwood", table[:, :-1].copy(), table[:, -1].copy(), 6
    for name, count in EFFECTS.items():
        for seed in range(tables):
            rng = np.random.default_rng(seed)
            x, noise = rng.normal(size=(500, 40)), rng.normal(size=500)
            # leaps keeps the columns' order, so it is at its best when those that matter come first.
            order = rng.permutation(40) if name == "few" else np.arange(40)
            yield name, x, x[:, order[:count]].sum(axis=1) + noise, 10


def turn(call: Callable[[], object], clock: Callable[[], float]) -> float:
    start, calls = clock(), 0
    while (seconds := clock() - start) < SECONDS_OF_TURN:
        call()
        calls += 1
    return seconds / calls


def compare(name: str, x: np.ndarray, y: np.ndarray, largest: int) -> None:
    leaps.prepare(x, y, largest)
    r, found, turns = psutil.Process(leaps.server(os.getpid()).pid), best_subsets(x, y, largest), []
    while len(turns) < MOST_TURNS and sum(max(theirs, SECONDS_OF_TURN) for _, theirs in turns) < SECONDS_OF_CASE:
        ours = turn(lambda: best_subsets(x, y, largest), time.process_time)
        turns.append((ours, turn(lambda: leaps.compute(largest), lambda: sum(r.cpu_times()[:2]))))
    ours, theirs = np.median(turns, axis=0)
    same = sum(np.array_equal(*pair) for pair in zip(found, leaps.subsets(largest), strict=True))
    print(f"{name:10} {1e3 * ours:10.2f} {1e3 * theirs:11.1f} {theirs / ours:7.1f}   {same} of {largest}", flush=True)


if __name__ == "__main__":
    print("case          cpu, ms   leaps, ms   ratio   same subsets")
    for case in cases(int(sys.argv[1]) if sys.argv[1:] else 3):
        if case[0] in (sys.argv[2:] or [case[0]]):
            compare(*case)

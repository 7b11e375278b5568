"""Time `transition-matrix` `cpu` and deeptime's `count` in turns, in processor time, on one thread.

deeptime gets whichever of 32-bit and 64-bit states suits it, and only counts. `cpu` gets 64-bit states, and also checks
and normalises them.

OMP_NUM_THREADS=1 python -m scripts.measure_transitions
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from deeptime.markov import TransitionCountEstimator

from molgauge.catalog.markov.paths import hopping
from molgauge.implementations.markov.cpu_transitions import transition_matrix
from molgauge.reference.markov.transition_matrix import normalised

ROUNDS, STEPS_IN_A_TURN = 5, 200_000
CASES = [(10, 10**power) for power in range(3, 8)] + [(1_000, 10**7)]


def seconds(call: Callable[[], object], repeats: int) -> float:
    start = time.process_time()
    for _ in range(repeats):
        call()
    return (time.process_time() - start) / repeats


if __name__ == "__main__":
    print(f"Medians of {ROUNDS}\nstates       steps  stays      cpu, µs  deeptime, µs  ratio")
    for n_states, steps in CASES:
        for staying in 0.0, 0.99:
            states = hopping(np.random.default_rng(0), n_states, steps, staying)
            states[-1] = n_states - 1  # deeptime's matrix ends at the highest state
            count = partial(TransitionCountEstimator.count, "sliding", lagtime=1)
            calls = [partial(transition_matrix, states, n_states, 1)]
            calls += [partial(count, [states.astype(width)]) for width in (np.int32, np.int64)]
            np.testing.assert_allclose(calls[0](), normalised(calls[1]()), rtol=1e-15)
            repeats = max(STEPS_IN_A_TURN // steps, 1)
            ours, *theirs = np.median([[seconds(call, repeats) for call in calls] for _ in range(ROUNDS)], axis=0)
            times = f"{1e6 * ours:12,.1f} {1e6 * min(theirs):13,.1f} {min(theirs) / ours:6.1f}"
            print(f"{n_states:6,} {steps:11,} {staying:6.0%} {times}", flush=True)

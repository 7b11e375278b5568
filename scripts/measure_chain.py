"""Time the chain-size tutorial's protocol on the tuned path and on the references, with compilation left out.

The tuned steps use one thread. This holds NumPy to one as well:

OMP_NUM_THREADS=1 python -m scripts.measure_chain
"""

import time

from molgauge.tools.chain.tutorial import fit_models, sample_chains

ROUNDS = 3


def seconds(path: str) -> tuple[float, float]:
    """Return the times to sample the chains, and to fit the models."""
    start = time.perf_counter()
    samples = sample_chains(path=path)
    middle = time.perf_counter()
    fit_models(samples, path=path)
    return middle - start, time.perf_counter() - middle


if __name__ == "__main__":
    seconds("cpu")  # compiles
    rounds = [(seconds("reference"), seconds("cpu")) for _ in range(ROUNDS)]
    plain, tuned = (min(times, key=sum) for times in zip(*rounds, strict=True))
    print(f"Best of {ROUNDS}    reference        cpu   ratio")
    for name, slow, fast in zip(
        ["sampling", "fitting", "all"], [*plain, sum(plain)], [*tuned, sum(tuned)], strict=True
    ):
        print(f"{name:10} {slow:9.3f} s {fast:8.3f} s {slow / fast:7.1f}")

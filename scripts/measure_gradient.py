"""Measure the figures in docs/gradients.md: what derivatives cost beside areas alone, and how exact they are.

python -m scripts.measure_gradient [FILE...]
"""

import sys
import time
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree
from tabulate import tabulate

from molgauge.catalog.surface.sasa import sasa
from molgauge.implementations.surface.cpu import areas, derivatives
from molgauge.reference.arrays import Floats

SIZES = (20, 609, 5_000, 50_000, 200_000)
SECONDS, FEWEST_ROUNDS = 2.0, 9  # of timing, for each input
ATOMS_TRIED, STEP = 200, 2.0**-20  # Å: a power of two, so that adding it rounds nothing away


def timed(rng: Generator, xyz: Floats, radii: Floats, probe: float, weights: Floats) -> Floats:
    """Return the seconds [rounds, 2] of areas alone and with derivatives, called in random turns on one thread."""
    calls = (lambda: areas(xyz, radii, probe, 1), lambda: derivatives(xyz, radii, probe, weights, 1))
    for call in calls:
        call()
    rounds, deadline = [], time.perf_counter() + SECONDS
    while len(rounds) < FEWEST_ROUNDS or time.perf_counter() < deadline:
        rounds.append(np.empty(2))
        for which in rng.permutation(2):
            start = time.perf_counter()
            calls[which]()
            rounds[-1][which] = time.perf_counter() - start
    return np.array(rounds)


def differences(rng: Generator, xyz: Floats, radii: Floats, probe: float, weights: Floats) -> Floats:
    """Return how far the gradient of some exposed atoms, taken at random, is from central differences."""
    found, tree, errors = derivatives(xyz, radii, probe, weights), KDTree(xyz), []
    for atom in rng.permutation(np.flatnonzero(found.areas))[:ATOMS_TRIED]:
        # Only its neighbours' areas change, and those depend only on their own neighbours.
        near = np.array(tree.query_ball_point(xyz[atom], 4.01 * (radii.max() + probe)))
        for axis in range(3):
            nudge = STEP * np.outer(near == atom, np.eye(3)[axis])
            ahead, behind = (areas(xyz[near] + side * nudge, radii[near], probe) for side in (1, -1))
            errors.append(abs((ahead - behind) @ weights[near] / (2 * STEP) - found.by_xyz[atom, axis]))
    return np.array(errors)


if __name__ == "__main__":
    inputs = {f"proteins-{size}": sasa.workloads["proteins"].build(size) for size in SIZES}
    if sys.argv[1:]:
        from scripts.structures import read_input

        inputs = {Path(path).name.partition(".")[0]: read_input(path) for path in sys.argv[1:]}
    rng, rows = np.random.default_rng(0), []
    for name, spheres in inputs.items():
        atoms = len(spheres[0])
        args = *spheres, rng.uniform(-1, 1, atoms)
        seconds, errors = timed(rng, *args), differences(rng, *args)
        low, ratio, high = np.percentile(seconds[:, 1] / seconds[:, 0], [25, 50, 75])
        each = 1e6 * np.median(seconds, axis=0) / atoms
        rows.append([name, atoms, *each, ratio, f"{low:.2f} to {high:.2f}", len(errors), f"{errors.max():.1e}"])
    headers = ["input", "atoms", "areas, µs/atom", "with derivatives", "ratio", "quartiles", "differences", "worst"]
    print(tabulate(rows, headers, floatfmt=".2f", disable_numparse=[7]))

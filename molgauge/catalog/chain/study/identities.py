"""The tutorial's checks that involve no sampling: worked cases of Rg², its pair form, and back-propagation."""

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import pdist

from molgauge.reference.arrays import Floats
from molgauge.reference.chain.mlp import loss_and_gradients
from molgauge.reference.chain.rg import radius_of_gyration
from molgauge.tools.chain.tutorial import BOND_LENGTHS, TRAINING, UNITS, Samples

CASES = {
    "corner": [(0, 0, 0), (1, 0, 0), (1, 1, 0)],
    "square": [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 0)],
    "there and back": [(0, 0, 0), (1, 0, 0), (0, 0, 0), (1, 0, 0), (0, 0, 0)],
    "one segment": [(0, 0, 0), (1, 0, 0)],
}
STEP = 1e-6


def measured(samples: Samples, rng: Generator) -> dict[str, float]:
    pairs = [abs(pdist(beads, "sqeuclidean").sum() / len(beads) ** 2 - _rg2(beads)) for beads in samples.conformations]
    cases = {name: _rg2(np.array(beads, dtype=float)) for name, beads in CASES.items()}
    return cases | {"pair form": float(np.max(pairs)), "gradient": _gradient_error(rng)}


def _rg2(beads: Floats) -> float:
    return radius_of_gyration(beads, np.ones(len(beads))) ** 2


def _gradient_error(rng: Generator) -> float:
    """Return the largest difference between back-propagation and central differences."""
    rows = len(TRAINING) * len(BOND_LENGTHS)
    x, y = rng.normal(size=(rows, 2)), rng.normal(size=(rows, 1))
    while True:  # a difference taken across a kink is no derivative
        parameters = [rng.normal(0, 0.5, shape) for shape in ((2, UNITS), UNITS)]
        parameters += [rng.normal(0, 0.15, shape) for shape in ((UNITS, 1), 1)]
        if np.abs(x @ parameters[0] + parameters[1]).min() > 10 * STEP:
            break
    errors = []
    for layer, gradient in zip(parameters, loss_and_gradients(parameters, x, y)[1], strict=True):
        for place, value in list(np.ndenumerate(layer)):
            losses = []
            for moved in value + STEP, value - STEP:
                layer[place] = moved
                losses.append(loss_and_gradients(parameters, x, y)[0])
            layer[place] = value
            errors.append(abs((losses[0] - losses[1]) / (2 * STEP) - gradient[place]))
    return float(np.max(errors))

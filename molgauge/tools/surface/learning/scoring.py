"""A model's errors on whole structures.

mae             the mean absolute error of an item, in Å²
protein_error   the mean, over structures, of the absolute error of the total, in percent
protein_bias    the same with its sign
worst_protein   the largest of them
"""

from collections.abc import Iterable

import numpy as np
import torch

from molgauge.reference.arrays import Floats
from molgauge.tools.surface.learning.examples import Example
from molgauge.tools.surface.learning.model import Model


@torch.no_grad()
def score(model: Model, network: torch.nn.Module, examples: Iterable[Example]) -> dict[str, float]:
    network.eval()
    return scores_of(model.compare(network, example) for example in examples)


def scores_of(comparisons: Iterable[tuple[Floats, Floats]]) -> dict[str, float]:
    """Score pairs of predicted and exact areas, one pair for each structure."""
    rows = [
        (len(exact), np.abs(predicted - exact).sum(), 100 * (predicted.sum() / exact.sum() - 1))
        for predicted, exact in comparisons
        if len(exact)
    ]
    if not rows:
        raise ValueError("no held-out structure has anything that this model gives an area to")
    items, errors, percents = np.array(rows).T
    return {
        "mae": float(errors.sum() / items.sum()),
        "protein_error": float(np.abs(percents).mean()),
        "protein_bias": float(percents.mean()),
        "worst_protein": float(np.abs(percents).max()),
    }

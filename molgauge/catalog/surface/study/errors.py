"""A trained network's errors on structures that it has not seen."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from molgauge.catalog.surface.study.census import ZERO
from molgauge.reference.arrays import Floats
from molgauge.tools.surface.learning.corpus import Corpus
from molgauge.tools.surface.learning.examples import Example
from molgauge.tools.surface.learning.paper.protocol import ATOMS_IN_BATCH
from molgauge.tools.surface.unfolding import unfolded

BIN, FEWEST_IN_BIN = 10, 100  # Å², and items
SHUFFLES = 20
POINTS_SHOWN = 600
DEGREES = (0.0, 0.5, 1.0)  # the share of a chain that melts


def errors_on(corpus: Corpus, model: Any, network: Any) -> dict[str, Any]:
    """Score each structure, and then all their items together."""
    pairs = [model.compare(network, example) for example in corpus]
    predicted, exact = (np.concatenate(column) for column in zip(*pairs, strict=True))
    errors, rng = predicted - exact, np.random.default_rng(0)
    exposed = pd.Series(np.abs(errors[exact >= ZERO])).groupby(BIN * (exact[exact >= ZERO] // BIN + 0.5))
    shown, size = rng.permutation(len(exact))[:POINTS_SHOWN], min(ATOMS_IN_BATCH, len(errors))
    whole = len(errors) // size * size
    sums = [rng.permutation(errors)[:whole].reshape(-1, size).sum(axis=1) for _ in range(SHUFFLES)]
    return {
        "proteins": _by_protein(pairs, corpus.groups),
        "by area": exposed.mean()[exposed.size() >= FEWEST_IN_BIN],
        "shown": (exact[shown].round(2), predicted[shown].round(2)),
        "MAE": float(np.abs(errors).mean()),
        "RMSE": math.sqrt(np.mean(errors**2)),
        "bias": float(errors.mean()),
        "batch error": float(np.abs(sums).mean()),
        "batch error by chance": math.sqrt(2 / math.pi * size) * float(errors.std()),  # of unbiased, normal errors
    }


def errors_unfolded(corpus: Corpus, model: Any, network: Any, seed: int) -> pd.DataFrame:
    def melted(degree: float) -> Iterable[Example]:
        return (example.moved(unfolded(example, degree, seed)) for example in corpus)

    scored = {degree: [model.compare(network, example) for example in melted(degree)] for degree in DEGREES}
    frames = (_by_protein(pairs, corpus.groups).assign(degree=degree) for degree, pairs in scored.items())
    return pd.concat(frames, ignore_index=True)


def _by_protein(pairs: list[tuple[Floats, Floats]], groups: Any) -> pd.DataFrame:
    """Give sums over each structure's items, from which any mean over structures can be had."""
    return pd.DataFrame(
        {
            "group": int(group),
            "items": len(exact),
            "exact": exact.sum(),
            "predicted": predicted.sum(),
            "percent": 100 * (predicted.sum() / exact.sum() - 1),
            "off": np.abs(predicted - exact).sum(),
            "exposed": np.count_nonzero(exact >= ZERO),
            "exposed_off": np.abs(predicted - exact)[exact >= ZERO].sum(),
        }
        for (predicted, exact), group in zip(pairs, groups, strict=True)
        if len(exact)
    )

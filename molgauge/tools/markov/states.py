"""How displacements become states. Both are measured in quanta, with one number for each coordinate of a chain."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from molgauge.reference.arrays import Floats
from molgauge.reference.markov.forecast import rounded
from molgauge.tools.markov.choices import Choices

State = tuple[float, ...]


class Grid:
    """The paper's states: the nearest whole number of quanta."""

    def __init__(self, displacements: Floats, choices: Choices) -> None:
        self.learned: list[State] = list(map(tuple, rounded(displacements).tolist()))

    def state_of(self, displacement: Sequence[float]) -> State:
        return tuple([math.copysign(math.floor(abs(each) + 0.5), each) for each in displacement])


class Clusters(Grid):
    """The centres that k-means finds among the grid's states. A later step that none would get right starts its own."""

    def __init__(self, displacements: Floats, choices: Choices) -> None:
        from scipy.cluster.vq import kmeans, vq

        super().__init__(displacements, choices)
        points, distinct = np.array(self.learned), sorted(set(self.learned))
        count = min(choices.clusters, len(distinct))
        starts = [distinct[(2 * k + 1) * len(distinct) // (2 * count)] for k in range(count)]
        near = points - points[0]  # since SciPy finds distances from dot products
        # It would take a lone start for a number of clusters.
        centres = near.mean(axis=0)[None] if count == 1 else kmeans(near, starts - points[0], check_finite=False)[0]
        self._centres: list[State] = list(map(tuple, (centres + points[0]).tolist()))
        self._limit = choices.limit / choices.quantum
        self.learned = [self._centres[each] for each in vq(near, centres, check_finite=False)[0]]

    def state_of(self, displacement: Sequence[float]) -> State:
        nearest = min(self._centres, key=partial(math.dist, displacement))
        if is_within(nearest, displacement, self._limit):
            return nearest
        self._centres.append(super().state_of(displacement))
        return self._centres[-1]


def is_within(state: State, displacement: Sequence[float], limit: float) -> bool:
    if len(state) == 1:  # by far the commonest, and the time of a score goes here
        return abs(state[0] - displacement[0]) < limit
    return all(abs(one - other) < limit for one, other in zip(state, displacement, strict=True))


def chains_in(frames: Floats, choices: Choices) -> Iterator[tuple[slice, Floats]]:
    """Yield the columns of each chain, and their displacements in quanta."""
    width = 3 if choices.chains == "atom" else 1
    if frames.shape[1] % width:
        raise ValueError(f"a chain for each atom needs three columns to an atom, not {frames.shape[1]} in all")
    displacements = np.diff(frames, axis=0) / choices.quantum
    for first in range(0, frames.shape[1], width):
        yield slice(first, first + width), displacements[:, first : first + width]

"""Means and deviations of the sizes of freely jointed chains, in memory that does not grow with their number."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from molgauge.implementations.chain.cpu_sizes import squared_sizes
from molgauge.implementations.chain.directions import draw_seed
from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import validated_chains, whole_number


@dataclass(frozen=True)
class Moments:
    """What a sample says of one quantity."""

    count: int
    mean: float
    deviation: float  # of one value: the sample deviation

    @classmethod
    def of(cls, values: Floats) -> "Moments":
        return cls(len(values), float(values.mean()), float(values.std(ddof=1)))

    @property
    def error(self) -> float:
        """The standard error of the mean."""
        return self.deviation / math.sqrt(self.count)


@dataclass(frozen=True)
class ChainStatistics:
    r2: Moments  # the squared distance from end to end
    rg2: Moments  # the squared radius of gyration


def chain_statistics(
    segments: int, length: float, count: int, rng: Generator, threads: int | None = None
) -> ChainStatistics:
    """Return the moments of R² and Rg² in Å², over the very chains that the tuned `chains` draws from this `rng`."""
    segments, length, count = validated_chains(segments, length, whole_number("count", count, lowest=2))
    seed, out = draw_seed(rng), np.empty((2, count))
    squared_sizes(seed, segments, 0, out)
    return ChainStatistics(Moments.of(out[0] * length**2), Moments.of(out[1] * length**2))

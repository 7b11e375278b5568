"""Means and deviations of the sizes of freely jointed chains, in memory that does not grow with their number."""

import math
from dataclasses import dataclass

from numpy.random import Generator

from molgauge.implementations.chain.cpu_moments import means_and_variances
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
    """The sizes of a sample of chains."""

    r2: Moments  # the squared distance from end to end
    rg2: Moments  # the squared radius of gyration


def chain_statistics(
    segments: int, length: float, count: int, rng: Generator, threads: int | None = None
) -> ChainStatistics:
    """Return the moments of R² and Rg² in Å², over the very chains that the tuned `chains` draws from this `rng`.

    `threads` is the most to use: by default NUMBA_NUM_THREADS, or else one for each core. It never changes the result.

    >>> from numpy.random import default_rng
    >>> r2 = chain_statistics(64, 1.5, 100_000, default_rng(0)).r2
    >>> abs(r2.mean - 64 * 1.5**2) < 5 * r2.error
    True
    """
    segments, length, count = validated_chains(segments, length, whole_number("count", count, lowest=2))
    means, variances = means_and_variances(draw_seed(rng), segments, count, threads)
    r2, rg2 = (Moments(count, length**2 * float(means[k]), length**2 * math.sqrt(variances[k])) for k in (0, 1))
    return ChainStatistics(r2, rg2)

"""Starting points spread through the unit cube, by an orthogonal or a uniform design."""

import itertools
import math
from functools import cache

import numpy as np
from scipy.stats import qmc

from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import whole_number

MOST_FACTORS = 32
GENERATORS_TRIED = 32


def orthogonal(factors: int) -> Floats:
    """Return Bose's orthogonal array `[q², factors]`: any two columns hold each pair of the q levels once.

    q is the least prime that allows it, and at least 3. So up to 4 factors give the L9 table, and up to 6 the L25.

    >>> (orthogonal(4) * 3).astype(int)[:4].tolist()
    [[0, 0, 0, 0], [0, 1, 1, 1], [0, 2, 2, 2], [1, 0, 1, 2]]
    """
    levels = _levels(factors)
    first, second = np.divmod(np.arange(levels**2), levels)
    table = np.column_stack([first, *((second + k * first) % levels for k in range(factors - 1))])
    return (table + 0.5) / levels


def uniform(factors: int) -> Floats:
    """Return Fang's uniform design with as many runs as `orthogonal`: each column holds a new level in every run.

    It is the set of good lattice points with the least centred discrepancy, among those of one generator's powers.
    """
    return _good_lattice(_levels(factors) ** 2, factors).copy()


DESIGNS = {"orthogonal": orthogonal, "uniform": uniform}


def _levels(factors: int) -> int:
    if whole_number("factors", factors, lowest=1) > MOST_FACTORS:
        raise ValueError(f"a design takes at most {MOST_FACTORS} parameters, not {factors}")
    return next(q for q in itertools.count(max(3, factors - 1)) if all(q % divisor for divisor in range(2, q)))


@cache
def _good_lattice(runs: int, factors: int) -> Floats:
    powers = ([pow(root, k, runs) for k in range(factors)] for root in range(2, runs) if math.gcd(root, runs) == 1)
    distinct = itertools.islice((row for row in powers if len(set(row)) == factors), GENERATORS_TRIED)
    return min(((np.outer(np.arange(runs), row) % runs + 0.5) / runs for row in distinct), key=qmc.discrepancy)

"""scikit-learn's GroupShuffleSplit. Its fraction counts groups, not rows."""

import operator
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from sklearn.model_selection import GroupShuffleSplit

from molgauge.implementations.staged import Staged
from molgauge.reference.arrays import Indices


def prepare(groups: ArrayLike, test_fraction: float, rng: Generator) -> Callable[[], tuple[Indices, Indices]]:
    # Given a number instead, it would seed a Mersenne Twister within the timed step.
    state = np.random.RandomState(rng.integers(2**32))
    splitter, labels = (
        GroupShuffleSplit(n_splits=1, test_size=float(test_fraction), random_state=state),
        np.array(groups),
    )
    return lambda: next(splitter.split(labels, groups=labels))


split = Staged(prepare, operator.call, tuple)

"""The estimators at their defaults, in the form of the method `regressor`: `(x_train, y_train, x_test)` → predictions.

These answer for any table, as the method asks. So where `Hansch` and `Bilinear` would refuse, `hansch` and `bilinear`
leave out each column that the earlier ones determine, and those for which there are too few rows.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.qsar.regressor import validated_tables
from molgauge.tools.qsar.estimator import Regressor
from molgauge.tools.qsar.linear import PCR, PLS, BestSubset, Hansch, Stepwise
from molgauge.tools.qsar.nonlinear import Bilinear, Network
from molgauge.tools.qsar.validation import as_regressor, predicted


def answering(model: Regressor, spare_rows: int | None = None) -> Callable[[ArrayLike, ArrayLike, ArrayLike], Floats]:
    """Return an estimator as such a function. `spare_rows` is how many rows it needs beyond one for each column."""

    def predict(x_train: ArrayLike, y_train: ArrayLike, x_test: ArrayLike) -> Floats:
        x, y, rows = validated_tables(x_train, y_train, x_test)
        kept = np.s_[:, : None if spare_rows is None else max(len(x) - spare_rows, 1)]
        return predicted(as_regressor(model), x[kept], y, rows[kept])

    return predict


hansch = answering(Hansch(), spare_rows=2)
pls = answering(PLS())
pcr = answering(PCR())
stepwise = answering(Stepwise())
best_subset = answering(BestSubset())
bilinear = answering(Bilinear(), spare_rows=4)
network = answering(Network())

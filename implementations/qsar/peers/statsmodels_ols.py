"""statsmodels' OLS. Its default is a pseudo-inverse; `method="qr"` is the other choice."""

from collections.abc import Callable
from operator import call
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from statsmodels.regression.linear_model import OLS

from molgauge.implementations.qsar.peers import numpy_lstsq
from molgauge.implementations.staged import Staged


def prepare(x: ArrayLike, y: ArrayLike, method: str = "pinv") -> Callable[[], Any]:
    design, activities = numpy_lstsq.prepare(x, y)
    return lambda: OLS(activities, design, hasconst=True).fit(method=method)


def collect(fit: Any) -> dict[str, Any]:
    r, s = np.sqrt(np.maximum([fit.rsquared, fit.scale], 0))
    return {"coef": fit.params[1:], "intercept": fit.params[0], "r": r, "s": s, "f": fit.fvalue}


ols = Staged(prepare, call, collect)

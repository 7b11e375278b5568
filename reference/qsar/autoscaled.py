"""What PLS and PCR share: they fit centred activities to columns of mean 0 and variance 1."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import whole_number
from molgauge.reference.qsar import design
from molgauge.reference.qsar.equation import Equation


def fitted(solve: Callable[[Floats, Floats, int], Floats], x: ArrayLike, y: ArrayLike, components: int) -> Equation:
    """Return the equation that `solve` finds for the autoscaled columns, in the columns' own units."""
    x, y = design.validated_table(x, y)
    design.require_rank(x, whole_number("components", components, 1))
    columns = design.centred(x)
    deviations = columns.std(axis=0, ddof=1)
    coef = solve(columns / deviations, design.centred(y), components) / deviations
    return Equation(coef, float(y.mean() - x.mean(axis=0) @ coef))

"""What counts as a valid table of descriptors and activities. Each check raises a ValueError that names the cause."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import whole_number

# A combination of columns that is this small beside its terms is their rounding. Spreadsheets keep 15 digits, and the
# nearest to singular of NIST's problems, Filip, comes to 3e-10.
ROUNDING = 1e-13
LARGEST_VALUE = 1e100  # so that no square overflows
SMALLEST_SPREAD = 1e-100


class ColumnError(ValueError):
    """Some columns of x make a fit impossible. `columns` holds their indices, and `named` puts in other names.

    >>> print(ColumnError([0, 2], "dependent").named(["logP", "MR", "pi"]))
    the columns logP and pi are dependent
    """

    def __init__(self, columns: Iterable[int], problem: str, names: Sequence[str] | None = None) -> None:
        self.columns, self.problem, self.names = tuple(map(int, columns)), problem, names
        super().__init__(self.columns, problem, names)

    def __str__(self) -> str:
        *others, last = (f"x[:, {j}]" if self.names is None else str(self.names[j]) for j in self.columns)
        subject = f"columns {', '.join(others)} and {last} are" if others else f"column {last} is"
        return f"the {subject} {self.problem}"

    def named(self, names: Sequence[str]) -> Self:
        """Return the same error, given a name for every column of x."""
        return type(self)(self.columns, self.problem, names)


def dependence(terms: Floats, intercept: bool) -> ColumnError:
    """Return the error for a combination of columns that vanishes, given the size of each column's term in it."""
    columns = np.flatnonzero(terms >= 1e-7 * terms.max()) if terms.any() else [len(terms) - 1]
    if len(columns) == 1:
        return ColumnError(columns, "constant" if intercept else "all zero")
    return ColumnError(columns, "linearly dependent; leave one of them out")


def shaped_table(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Return `x[n, m]` and `y[n]` as C-ordered float64, without looking at their values."""
    columns, activities = _real("x", x), _real("y", y)
    if columns.ndim != 2 or 0 in columns.shape:
        raise ValueError(f"x must have shape (n, m), with a row and a column or more, not {columns.shape}")
    if activities.shape != (len(columns),):
        raise ValueError(f"y must have shape ({len(columns)},), one for each row of x, not {activities.shape}")
    return columns, activities


def shaped_rows(x_new: ArrayLike, columns: int) -> Floats:
    """Return `x_new[k, m]` as C-ordered float64, without looking at its values."""
    rows = _real("x_new", x_new)
    if rows.ndim != 2 or rows.shape[1] != columns:
        raise ValueError(f"x_new must have shape (k, {columns}), with the columns of x, not {rows.shape}")
    return rows


def require_numbers(**arrays: Floats) -> None:
    for name, values in arrays.items():
        if not (sound := np.abs(values) <= LARGEST_VALUE).all():
            place = np.argwhere(~sound)[0]
            raise ValueError(
                f"{name}{place.tolist()} is {values[tuple(place)]}; it must be a number within ±{LARGEST_VALUE:g}"
            )


def require_spare_row(x: Floats, intercept: bool) -> None:
    """Require more rows than coefficients, without which there is no s."""
    rows, columns = x.shape
    if rows <= columns + intercept:
        raise ValueError(
            f"least squares on {columns} column{'s' * (columns > 1)} needs {columns + intercept + 1} rows or more, "
            f"not {rows}; choose fewer columns, or use PLS or PCR"
        )


def flat(values: Floats, intercept: bool = True) -> np.ndarray:
    """Say of each column whether it is constant but for rounding, or zero if there is no intercept."""
    size = np.abs(values).max(axis=0)
    return (np.ptp(values, axis=0) if intercept else size) <= np.maximum(ROUNDING * size, SMALLEST_SPREAD)


def require_varying_columns(x: Floats, intercept: bool = True) -> None:
    if (columns := np.flatnonzero(flat(x, intercept))).size:
        raise ColumnError(columns, "constant" if intercept else "all zero")


def require_varying_activity(y: Floats, intercept: bool) -> None:
    if flat(y, intercept):
        raise ValueError(f"y is {y[0]:g} in every row, so there is nothing to explain")


def validated_table(x: ArrayLike, y: ArrayLike, intercept: bool = True) -> tuple[Floats, Floats]:
    """Return `x[n, m]` and `y[n]` as float64, with every value a number and no column constant."""
    columns, activities = shaped_table(x, y)
    require_numbers(x=columns, y=activities)
    require_varying_columns(columns, intercept)
    return columns, activities


def validated_size(size: int, x: Floats) -> int:
    if whole_number("size", size) > x.shape[1]:
        raise ValueError(f"size is {size}; it must be at most {x.shape[1]}, the number of columns")
    return int(size)


def centred(values: Floats) -> Floats:
    """Subtract each column's mean, in a way that loses no digits to a distant origin."""
    shifted = values - values[0]
    return shifted - shifted.mean(axis=0)


def triangle_of(table: Floats) -> Floats:
    """Return R of the QR factorisation: the same columns, turned to fill the fewest rows."""
    return np.asarray(np.linalg.qr(table, mode="r"))


def rank(x: Floats) -> int:
    """Count the directions in which the rows differ by more than their rounding."""
    return int(np.linalg.matrix_rank(centred(x) / np.linalg.norm(x, axis=0), tol=ROUNDING))


def require_rank(x: Floats, components: int) -> None:
    if components > (most := rank(x)):
        raise ValueError(f"components is {components}; it must be at most {most}, the rank of the centred columns")


def _real(name: str, values: ArrayLike) -> Floats:
    array = np.asarray(values)
    if array.dtype.kind == "c":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    return np.asarray(array, np.float64, "C")

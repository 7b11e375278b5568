"""The applicability domain: whether a compound is enough like those that a model was fitted to. NumPy alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import whole_number
from molgauge.reference.qsar import design
from molgauge.reference.qsar.regressor import autoscaling, negligible

SLACK = 1e-9  # keeps the fitted compounds at the edge inside, whatever their rounding


@dataclass(frozen=True, eq=False)
class ApplicabilityDomain:
    """A compound is inside if it passes three tests.

    Its leverage is at most `limit`. Each descriptor is within the range that was fitted. And it is no further from the
    fitted compounds' principal axes than one of them is, which matters only if the axes are fewer than the descriptors.

    >>> domain = ApplicabilityDomain.of([[0], [1], [2], [3], [4], [5], [6], [7]])
    >>> domain.limit, domain.contains([[3.5], [9]]).tolist()
    (0.75, [True, False])
    """

    low: Floats  # [m]
    high: Floats
    mean: Floats
    scale: Floats
    axes: Floats  # [k, m], in autoscaled units
    lengths: Floats  # [k]
    scores: Floats  # [n, k]: the fitted compounds along the axes, in orthonormal columns
    farthest: float

    @classmethod
    def of(cls, x: ArrayLike, components: int | None = None) -> Self:
        """Describe the rows of `x[n, m]`. Give the columns that the model uses, and any `components` it has."""
        rows, _ = design.shaped_table(x, np.zeros(np.shape(x)[:1]))
        design.require_numbers(x=rows)
        mean, scale = autoscaling(rows)
        scaled = design.centred(rows) / scale
        scores, lengths, axes = np.linalg.svd(scaled, full_matrices=False)
        kept = int(np.count_nonzero(lengths > negligible(rows) * lengths[0]))
        kept = kept if components is None else min(kept, whole_number("components", components, 1))
        axes, farthest = axes[:kept], float(_distances(scaled, axes[:kept]).max())
        return cls(rows.min(axis=0), rows.max(axis=0), mean, scale, axes, lengths[:kept], scores[:, :kept], farthest)

    @property
    def limit(self) -> float:
        """The warning leverage h* = 3 (k + 1) / n, for k independent descriptors or components."""
        return 3 * (len(self.axes) + 1) / len(self.scores)

    def leverages(self, x_new: ArrayLike | None = None) -> Floats:
        """Return the leverage of each new row, or of each row that was fitted."""
        scores = self.scores if x_new is None else self._scaled(x_new) @ self.axes.T / self.lengths
        return (scores**2).sum(axis=1) + 1 / len(self.scores)

    def out_of_range(self, x_new: ArrayLike) -> NDArray[np.bool_]:
        """Say of each value `[row, column]` whether it lies outside the range that was fitted."""
        rows = self._rows(x_new)
        return (rows < self.low) | (rows > self.high)

    def contains(self, x_new: ArrayLike) -> NDArray[np.bool_]:
        near = _distances(self._scaled(x_new), self.axes) <= self.farthest + SLACK * (
            1 + np.abs(self.mean / self.scale).max()
        )
        return near & (self.leverages(x_new) <= self.limit) & ~self.out_of_range(x_new).any(axis=1)

    def _scaled(self, x_new: ArrayLike) -> Floats:
        return (self._rows(x_new) - self.mean) / self.scale

    def _rows(self, x_new: ArrayLike) -> Floats:
        rows = design.shaped_rows(x_new, len(self.mean))
        design.require_numbers(x_new=rows)
        return rows


def _distances(scaled: Floats, axes: Floats) -> Floats:
    return np.linalg.norm(scaled - scaled @ axes.T @ axes, axis=1)

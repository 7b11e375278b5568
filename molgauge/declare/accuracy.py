"""What an implementation claims about its own accuracy."""

from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np

from molgauge.declare.errors import UsageError


@dataclass(frozen=True)
class Accuracy:
    """An accuracy class with its figure, such as `Accuracy("points", 960)`.

    >>> str(Accuracy("points", 960, float32=True))
    '960 points, float32'
    """

    name: str = "exact"
    value: float = 0
    float32: bool = False

    @classmethod
    def claimed(cls, float32: bool = False, **figures: float | None) -> Self:
        """Build a claim from flags or keys, of which at most one may name a class."""
        given = {name: value for name, value in figures.items() if value is not None}
        if len(given) > 1:
            raise UsageError(f"claim one accuracy class, not {' and '.join(given)}")
        for name, value in given.items():
            if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < np.inf:
                raise UsageError(f"{name} must be a positive number, not {value!r}")
            return cls(name, np.asarray(value).item(), float32)
        return cls(float32=float32)

    @property
    def epsilon(self) -> float:
        return float(np.finfo(np.float32 if self.float32 else np.float64).eps)

    @property
    def flags(self) -> str:
        """The claim as it is written on the command line."""
        words = [] if self.name == "exact" else [f"--{self.name} {self.value:.10g}"]
        return " ".join(words + ["--float32"] * self.float32)

    def __str__(self) -> str:
        figure = f"{self.value:.10g}"
        words = {"exact": "exact", "tolerance": f"tolerance {figure}"}.get(self.name, f"{figure} {self.name}")
        return words + ", float32" * self.float32

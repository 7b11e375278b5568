"""A study's tables and figures. Both are data, so that a stored record can be drawn again without the study's code."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from molgauge.declare.errors import UsageError
from molgauge.declare.study_fields import is_whole, not_text

Kind = Literal["line", "dashed", "points", "bars", "histogram", "path3d"]


@dataclass(frozen=True)
class Table:
    """How one of the experiment's tables is shown."""

    title: str
    caption: str = ""
    decimals: int | None = None  # as shown; the record keeps every digit
    errors: bool = False  # whether its numbers are errors, which `compare` and asv watch cell by cell

    def __post_init__(self) -> None:
        if problem := not_text(self, "title", "caption"):
            raise UsageError(f"a Table {problem}")
        if self.decimals is not None and not is_whole(self.decimals, 0):
            raise UsageError(f"the table {self.title!r} needs decimals= from 0 up, not {self.decimals!r}")


@dataclass(frozen=True)
class Series:
    """For bars, `x` names the categories; for a histogram it holds the bin edges, one more than `y`."""

    kind: Kind
    x: Any
    y: ArrayLike
    label: str = ""
    _: KW_ONLY
    z: ArrayLike | None = None  # of a path3d
    low: ArrayLike | None = None
    high: ArrayLike | None = None

    def __post_init__(self) -> None:
        if self.kind not in get_args(Kind):
            raise ValueError(f"a series is one of {', '.join(get_args(Kind))}, not {self.kind!r}")
        if (self.z is None) == (self.kind == "path3d"):
            raise ValueError("a series has z if it is a path3d, and only then")
        if (self.low is None) != (self.high is None):
            raise ValueError("a series has both low and high, or neither")
        shape = (len(self.x) - (self.kind == "histogram"),)
        for name in "y", "z", "low", "high":
            if (values := getattr(self, name)) is not None and np.shape(values) != shape:
                raise ValueError(f"{name} of the series {self.label!r} has shape {np.shape(values)}, not {shape}")


@dataclass(frozen=True)
class Panel:
    series: Sequence[Series]
    x_label: str = ""
    y_label: str = ""
    _: KW_ONLY
    title: str = ""
    x_log: bool = False
    y_log: bool = False

    def __post_init__(self) -> None:
        if problem := not_text(self, "x_label", "y_label", "title"):
            raise ValueError(f"a panel {problem}")


@dataclass(frozen=True)
class Figure:
    title: str
    panels: Sequence[Panel]
    caption: str = ""

    def __post_init__(self) -> None:
        if problem := not_text(self, "title", "caption"):
            raise ValueError(f"a figure {problem}")

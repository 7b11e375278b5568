"""An axis's scale and ticks, in plain text: Matplotlib's own powers of ten are mathtext."""

import math
from collections.abc import Sequence
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, SymmetricalLogLocator

from molgauge.report.pages.numbers import number, power_of_ten


def set_scale(axes: Axes, name: Literal["x", "y"], log: bool, values: Sequence[float]) -> None:
    axis, rescale = (axes.xaxis, axes.set_xscale) if name == "x" else (axes.yaxis, axes.set_yscale)
    finite = [value for value in values if math.isfinite(value)]
    sizes = [abs(value) for value in finite if value]
    if not log or not sizes:
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axes.ticklabel_format(axis=name, useOffset=False)
        return
    decades = math.log10(max(sizes)) - math.log10(min(sizes))
    if min(finite) <= 0:
        # A straight stretch round zero gives a place to values that a logarithm would drop, such as an error of 0.
        straight = 10.0 ** math.floor(math.log10(max(min(sizes), 1e-100)))
        rescale("symlog", linthresh=straight, linscale=min(max(decades / 6, 1), 10))
        ticks = SymmetricalLogLocator(linthresh=straight, base=10)
        ticks.set_params(numticks=7)
        axis.set_major_locator(ticks)
    else:
        rescale("log")
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if decades < 2 else (1,), numticks=8))
    readable = min(sizes) >= 1e-3 and max(sizes) < 1e6
    axis.set_major_formatter(FuncFormatter(lambda value, _: number(value) if readable else power_of_ten(value)))
    axis.set_minor_formatter(NullFormatter())

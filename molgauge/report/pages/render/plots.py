"""One panel, drawn with Matplotlib."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from molgauge.report.pages.document import Panel, Series
from molgauge.report.pages.numbers import number
from molgauge.report.pages.render.scales import set_scale
from molgauge.report.text import printable

INK = "#1b1f24"
GUIDE = -1  # the style of a line that the data are compared with
# Okabe and Ito's colours, which stay apart for colour-blind readers, less their yellow and with three more.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#882255", "#999933", "#332288")
MARKERS = "os^DvPX<>*h"
HATCHES = ("", "///", "\\\\\\", "xxx", "---")  # so that bars differ in grey too
DASHES = ("-", (0, (6, 1.2)), (0, (3, 1, 1, 1)), (0, (1, 1)))  # for lines with too many points to mark
WIDTH, HEIGHT, SIDE, LEGEND_ROW = 4.4, 3.0, 3.1, 0.18  # inches
CHARACTERS_ACROSS, KEY_WIDTH = 58, 7  # of a drawing, and of one key in its legend
MOST_MARKED_POINTS, MOST_LABELLED_BARS = 24, 10


def plot(panel: Panel) -> Figure:
    in_space = any(series.kind == "path3d" for series in panel.series)
    figure = Figure((SIDE, SIDE) if in_space else (WIDTH, HEIGHT), layout="constrained")
    axes = figure.add_subplot(projection="3d" if in_space else None)
    handles = _in_space(axes, panel) if in_space else _in_plane(axes, panel)
    axes.set_title(_wrapped(panel.title, 34 if in_space else 48), fontweight="bold")
    axes.set_xlabel(_wrapped(panel.x_label, 54))
    axes.set_ylabel(_wrapped(panel.y_label, 38))
    _legend(figure, handles, [series.label for series in panel.series])
    return figure


def _in_plane(axes: Axes, panel: Panel) -> list[Any]:
    bars = [series for series in panel.series if series.kind == "bars"]
    categories = list(dict.fromkeys(str(name) for series in bars for name in series.x))
    standing = any(series.kind in ("bars", "histogram") for series in panel.series)
    set_scale(axes, "y", panel.y_log, [y for series in panel.series for y in series.y if y or not standing])
    if bars:
        room = CHARACTERS_ACROSS * 0.8 / max(len(categories), 1)
        upright = room < max((len(word) for name in categories for word in name.split()), default=0)
        labels = [_wrapped(name, 16 if upright else int(room) + 1) for name in categories]
        axes.set_xticks(range(len(categories)), labels, rotation=90 * upright)
    else:
        set_scale(axes, "x", panel.x_log, [float(x) for series in panel.series for x in series.x])
    axes.grid(axis="y" if standing else "both")
    handles = []
    for series in panel.series:
        if series.kind == "bars":
            place = next(position for position, other in enumerate(bars) if other is series)
            handles.append(_bars(axes, series, categories, place, len(bars)))
        else:
            handles.append(_histogram(axes, series) if series.kind == "histogram" else _curve(axes, series))
    return handles


def _curve(axes: Axes, series: Series) -> Any:
    x, y, colour, style = _finite(series.x), _finite(series.y), _colour(series), series.style or 0
    few = len(x) <= MOST_MARKED_POINTS
    look: dict[str, Any] = {"marker": MARKERS[style % len(MARKERS)] if few else "", "markeredgewidth": 0}
    if series.kind == "points":
        # Hollow, so that points which coincide can all be seen.
        look = {"marker": MARKERS[style % len(MARKERS)], "linestyle": "", "markerfacecolor": "none", "zorder": 3}
        look |= {"markersize": 5 if few else 3, "markeredgewidth": 1.2 if few else 0.7}
    elif series.kind == "dashed":
        look = {"linestyle": (0, (4, 2.5)), "linewidth": 1.1, "zorder": 2.5}
    elif not few:
        look["linestyle"] = DASHES[style % len(DASHES)]
    if series.low and (len(x) == 1 or series.kind == "points"):
        _whiskers(axes, x, series, colour)
    elif series.low:
        axes.fill_between(x, _finite(series.low), _finite(series.high), color=colour, alpha=0.18, linewidth=0)
    return axes.plot(x, y, color=colour, **look)[0]


def _histogram(axes: Axes, series: Series) -> Any:
    edges, heights, colour = _finite(series.x), np.nan_to_num(_finite(series.y)), _colour(series)
    if not len(heights) or np.isnan(edges).any():
        return axes.plot([], [], color=colour)[0]
    if series.low:
        _whiskers(axes, (edges[1:] + edges[:-1]) / 2, series, colour)
    return axes.stairs(heights, edges, fill=True, facecolor=(colour, 0.3), edgecolor=colour, linewidth=0.9)


def _bars(axes: Axes, series: Series, categories: list[str], place: int, count: int) -> Any:
    width, heights = 0.8 / count, _finite(series.y)
    x = np.array([categories.index(str(name)) for name in series.x]) + (place - (count - 1) / 2) * width
    if series.low:
        _whiskers(axes, x, series, INK)
    if count * len(categories) <= MOST_LABELLED_BARS:
        axes.set_ymargin(0.1)
        for at, height, top in zip(x, heights, np.fmax(heights, _finite(series.high or series.y)), strict=True):
            if math.isfinite(height):
                # A bar of no height has no place on a logarithmic axis, so its label stands on the floor.
                floored = axes.get_yscale() == "log" and top <= 0
                spot, frame = ((at, 0), ("data", "axes fraction")) if floored else ((at, max(top, 0)), "data")
                axes.annotate(number(height, 3), spot, (0, 2), frame, "offset points", ha="center", fontsize=7.5)
    hatch = HATCHES[(series.style or 0) % len(HATCHES)]
    return axes.bar(x, heights, width, color=_colour(series), edgecolor="white", linewidth=0.6, hatch=hatch)


def _whiskers(axes: Axes, x: NDArray[np.float64], series: Series, colour: str) -> None:
    # Drawn from end to end, since an interval need not hold its own point.
    low, high = _finite(series.low), _finite(series.high)
    axes.vlines(x, low, high, color=colour, linewidth=0.9, zorder=3)
    axes.plot([*x, *x], [*low, *high], "_", color=colour, markersize=4, markeredgewidth=0.9, zorder=3)


def _in_space(axes: Any, panel: Panel) -> list[Any]:
    handles, corners = [], []
    for series in panel.series:
        path = np.array([_finite(series.x), _finite(series.y), _finite(series.z or [0.0] * len(series.y))])
        handles += axes.plot(*path, color=_colour(series), linewidth=1.2)
        axes.plot(*path[:, :1], "o", color=INK, markerfacecolor="white")
        axes.plot(*path[:, -1:], "s", color=INK)
        corners += [point for point in path.T if np.isfinite(point).all()]
    low, high = np.min(corners or [np.zeros(3)], axis=0), np.max(corners or [np.zeros(3)], axis=0)
    reach = (high - low).max() / 2 or 1.0  # the same along each axis, so that shapes are true
    for name, middle in zip("xyz", (low + high) / 2, strict=True):
        axes.set(**{f"{name}lim": (middle - reach, middle + reach)})
        getattr(axes, f"{name}axis").set_pane_color("#fafbfc")
    axes.locator_params(nbins=4)
    axes.tick_params(labelsize=8, pad=-1)
    axes.xaxis.labelpad = axes.yaxis.labelpad = -2
    axes.set_box_aspect((1, 1, 1), zoom=0.9)
    return handles


def _legend(figure: Figure, handles: list[Any], labels: list[str]) -> None:
    """Put the legend below the plot, where it hides nothing, and make the drawing taller by as much."""
    groups: dict[str, list[Any]] = {}
    for handle, label in zip(handles, labels, strict=True):
        if label:
            groups.setdefault(_wrapped(label, CHARACTERS_ACROSS - 10), []).append(handle)
    if not groups:
        return
    across = CHARACTERS_ACROSS * figure.get_figwidth() / WIDTH
    lengths = np.array([len(label) + KEY_WIDTH for label in groups])
    fitting = (n for n in range(len(groups), 1, -1) if sum(map(max, np.array_split(lengths, n))) <= across + KEY_WIDTH)
    columns = next(fitting, 1)
    lines = math.ceil(len(groups) / columns) + sum(label.count("\n") for label in groups)
    figure.set_figheight(figure.get_figheight() + LEGEND_ROW * lines)
    keys: list[Any] = [tuple(group) for group in groups.values()]
    legend = figure.legend(keys, ["label"] * len(keys), loc="outside lower center", ncols=columns, columnspacing=1.2)
    for text, label in zip(legend.get_texts(), groups, strict=True):
        text.set_text(label)  # only now, since Matplotlib would drop one that starts with an underscore


def _colour(series: Series) -> str:
    return INK if series.style == GUIDE else COLOURS[(series.style or 0) % len(COLOURS)]


def _finite(values: Sequence[float] | Sequence[str]) -> NDArray[np.float64]:
    array = np.array(values, dtype=np.float64)
    return np.where(np.isfinite(array), array, np.nan)


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(printable(text or ""), width, max_lines=3, placeholder=" …")

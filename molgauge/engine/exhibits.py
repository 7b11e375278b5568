"""A study's tables and figures, as they stand in its record."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from molgauge.declare.exhibits import Figure, Panel, Series, Table
from molgauge.declare.needs import NotTestable
from molgauge.declare.record import Json
from molgauge.declare.study import Study

MOST_POINTS = 1000  # of one curve


def tables_of(study: Study, results: Any) -> list[Json]:
    """Return the tables that the study names, if the experiment gave them; or else all that it gave."""
    found = results if isinstance(results, Mapping) else {"results": results}
    if study.tables is not None:
        return [_table(name, found[name], shown) for name, shown in study.tables.items() if name in found]
    return [_table(str(name), rows, Table(_titled(str(name)))) for name, rows in found.items() if _is_table(rows)]


def figures_of(study: Study, results: Any) -> list[Json]:
    figures: dict[str, Json] = {}
    for position, draw in enumerate(study.figures, 1):
        with suppress(NotTestable):
            name = _name(draw)
            name = name if name and name not in figures else f"figure-{position}"
            figures[name] = _figure(name, draw(results))
    return list(figures.values())


def _is_table(value: Any) -> bool:
    """A frame, a list of rows that are dicts, or a dict of equally long columns."""
    if isinstance(value, list):
        return bool(value) and all(isinstance(row, Mapping) for row in value)
    if isinstance(value, Mapping):
        columns = [column for column in value.values() if isinstance(column, list | tuple | np.ndarray)]
        shapes = {np.asarray(column, dtype=object).shape for column in columns}
        return len(columns) == len(value) and [len(shape) for shape in shapes] == [1]
    return isinstance(value, pd.DataFrame)


def _table(name: str, rows: Any, shown: Table) -> Json:
    frame = pd.DataFrame(rows)
    if any(frame.index.names) or frame.index.dtype.kind != "i":  # the index says more than the row's number
        frame = frame.reset_index(allow_duplicates=True)
    return {
        "name": name,
        "title": shown.title,
        "caption": shown.caption,
        "decimals": shown.decimals,
        "columns": [" ".join(map(str, c)).strip() if isinstance(c, tuple) else str(c) for c in frame.columns],
        "rows": [[_cell(cell, shown.decimals) for cell in row] for row in frame.itertuples(index=False, name=None)],
    }


def _cell(value: Any, decimals: int | None) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float):
        return _shortened(value) if decimals is None else round(value, decimals)
    return value if value is None or isinstance(value, int) else str(value)


def _figure(name: str, figure: Figure) -> Json:
    if not isinstance(figure, Figure):
        raise TypeError(f"the figure {name} returned {type(figure).__name__}, not a molgauge.Figure")
    return {"name": name, "title": figure.title, "caption": figure.caption, "panels": list(map(_panel, figure.panels))}


def _panel(panel: Panel) -> Json:
    return vars(panel) | {"series": list(map(_series, panel.series))}


def _series(series: Series) -> Json:
    kept: Any = slice(None)
    if series.kind in ("line", "dashed") and len(series.x) > MOST_POINTS:
        kept = np.linspace(0, len(series.x) - 1, MOST_POINTS).round().astype(int)
    stored: Json = {"kind": series.kind, "label": series.label}
    for name in "x", "y", "z", "low", "high":
        values = getattr(series, name)
        if name == "x" and series.kind == "bars":
            stored[name] = list(map(str, values))
        elif values is not None:
            stored[name] = list(map(_shortened, np.asarray(values, dtype=float)[kept].tolist()))
    return stored


def _shortened(value: float) -> float:
    return float(f"{value:.6g}")


def _name(function: Callable[..., Any]) -> str:
    name = getattr(function, "__name__", "")
    return name.strip("_").replace("_", "-") if name.isidentifier() else ""


def _titled(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")

"""A study's tables, figures and findings, as they stand in its record."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from molgauge.declare.errors import unknown
from molgauge.declare.exhibits import Figure, Panel, Series, Table
from molgauge.declare.record import Json
from molgauge.declare.study import Study
from molgauge.engine.breakage import Breakage

MOST_POINTS = 1000  # of one curve


def tables_of(study: Study, results: Any, breakage: Breakage) -> list[Json]:
    """Return the tables that the study names, or else all that the experiment gave."""
    found = {str(k): v for k, v in results.items()} if isinstance(results, Mapping) else {"results": results}
    tables = []
    for name in found if study.tables is None else study.tables:
        with breakage.of(f"the table {name}"):
            if name not in found:
                raise unknown("result of the experiment", name, found)
            if study.tables is None:
                if _is_table(found[name]):
                    tables.append(_table(name, found[name], Table(_titled(name))))
            elif found[name] is not None:
                tables.append(_table(name, found[name], study.tables[name]))
    return tables


def figures_of(study: Study, results: Any, breakage: Breakage) -> list[Json]:
    figures: dict[str, Json] = {}
    for position, draw in enumerate(study.figures, 1):
        with breakage.of(_part("figure", position, draw)):
            name = _name(draw)
            name = name if name and name not in figures else f"figure-{position}"
            figures[name] = _figure(name, draw(results))
    return list(figures.values())


def findings_of(study: Study, results: Any, breakage: Breakage) -> list[str]:
    sentences = []
    for position, write in enumerate(study.findings, 1):
        with breakage.of(_part("finding", position, write)):
            if sentence := write(results):
                sentences.append(str(sentence))
    return sentences


def _part(kind: str, position: int, function: Callable[..., Any]) -> str:
    return f"{kind} {position}" + (f" ({function.__name__})" if _name(function) else "")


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
        "errors": bool(shown.errors),
        "columns": [" ".join(map(str, c)).strip() if isinstance(c, tuple) else str(c) for c in frame.columns],
        "rows": [list(map(_cell, row)) for row in frame.itertuples(index=False, name=None)],
    }


def _cell(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return value if value is None or isinstance(value, int | float) else str(value)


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
    stored: Json = {"kind": series.kind, "label": str(series.label)}
    for name in "x", "y", "z", "low", "high":
        values = getattr(series, name)
        if name == "x" and series.kind == "bars":
            stored[name] = list(map(str, values))
        elif values is not None:
            stored[name] = np.asarray(values, dtype=float)[kept].tolist()
    return stored


def _name(function: Callable[..., Any]) -> str:
    name = getattr(function, "__name__", "")
    return name.strip("_").replace("_", "-") if name.isidentifier() else ""


def _titled(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")

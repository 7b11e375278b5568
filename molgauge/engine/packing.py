"""Nests of numbers, text, arrays, series and frames, as an .npz file, which runs no code when it is loaded."""

import json
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

LAYOUT = "layout"  # the member that holds the nest, as JSON, with the name of a member in place of each array


def pack(value: Any, file: IO[bytes]) -> None:
    arrays: dict[str, Any] = {}
    layout = json.dumps(_taken_apart(value, arrays)).encode()
    arrays[LAYOUT] = np.frombuffer(layout, np.uint8)
    np.savez(file, **arrays)


def unpack(file: Path) -> Any:
    with file.open("rb") as stream, np.load(stream, allow_pickle=False) as arrays:
        return _put_together(json.loads(arrays[LAYOUT].tobytes()), arrays)


def _taken_apart(value: Any, arrays: dict[str, Any]) -> Any:
    """Refuse what would not come back as it went in, so that a resumed run cannot differ from an unbroken one."""
    if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        arrays[name := str(len(arrays))] = value
        return {"array" if isinstance(value, np.ndarray) else "scalar": name}
    if value is None or type(value) in (bool, int, float, str):
        return value
    if type(value) in (list, tuple):
        return {type(value).__name__: [_taken_apart(item, arrays) for item in value]}
    if type(value) is dict:
        return {"dict": [_taken_apart(pair, arrays) for pair in value.items()]}
    if type(value) is pd.Series:
        return {"series": [_taken_apart(part, arrays) for part in (value.to_frame(0), value.name)]}
    if type(value) is pd.DataFrame:
        columns = [(column.tolist(), str(column.dtype)) for _, column in value.items()]
        axes = [(axis.tolist(), list(axis.names)) for axis in value.axes]
        return {"frame": [_taken_apart(part, arrays) for part in (columns, *axes)]}
    raise TypeError(
        "a checkpoint holds numbers, text, arrays, series and frames, in lists, tuples and dicts; "
        f"not {type(value).__name__}"
    )


def _put_together(layout: Any, arrays: Any) -> Any:
    if not isinstance(layout, dict):
        return layout
    ((kind, content),) = layout.items()
    if kind in ("array", "scalar"):
        return arrays[content] if kind == "array" else arrays[content][()]
    parts = [_put_together(part, arrays) for part in content]
    if kind == "series":
        return parts[0][0].rename(parts[1])
    return _frame(*parts) if kind == "frame" else {"list": list, "tuple": tuple, "dict": dict}[kind](parts)


def _frame(columns: list[tuple[list[Any], str]], *axes: tuple[list[Any], list[Any]]) -> pd.DataFrame:
    index, names = (pd.Index(labels).set_names(levels) for labels, levels in axes)
    series = [pd.Series(values, dtype=dtype) for values, dtype in columns]
    return pd.DataFrame(dict(enumerate(series)), index=range(len(index))).set_axis(index).set_axis(names, axis=1)

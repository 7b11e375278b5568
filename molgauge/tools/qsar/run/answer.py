"""What an answer for a table is made of."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np


class Answer(NamedTuple):
    notes: list[str]
    facts: dict[str, Any]
    text: str
    rows: dict[str, list[Any]]


def records(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*map(plain, columns.values()), strict=True)]


def columns_of(rows: list[dict[str, Any]]) -> dict[str, list[Any]]:
    return {name: [row.get(name) for row in rows] for name in dict.fromkeys(name for row in rows for name in row)}


def plain(value: Any) -> Any:
    """Return lists and Python's numbers, with None for NaN."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(plain, value))
    return None if isinstance(value, float) and math.isnan(value) else value

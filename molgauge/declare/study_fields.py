"""Checks on the fields of a study's declarations."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from typing import Any


def is_list_of(items: object, fits: Callable[[Any], bool]) -> bool:
    return isinstance(items, Sequence) and all(map(fits, items))


def is_dict_of(items: object, kind: type) -> bool:
    return isinstance(items, Mapping) and all(isinstance(k, str) and isinstance(v, kind) for k, v in items.items())


def is_whole(value: object, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def not_text(declaration: object, *names: str) -> str:
    """Say which of these fields is not text, or nothing."""
    values = {name: getattr(declaration, name) for name in names}
    return next((f"takes {name} as text, not {v!r:.60}" for name, v in values.items() if not isinstance(v, str)), "")

"""A conditional that numbers and vectors share, so that one formula can be compiled for either."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import overload


def choose(condition: Any, if_true: Any, if_false: Any) -> Any:
    """Return `if_true` where the condition holds, and `if_false` elsewhere."""
    return if_true if condition else if_false


@overload(choose)
def _choose_number(condition: Any, if_true: Any, if_false: Any) -> Callable[..., Any] | None:
    return choose if isinstance(condition, types.Boolean) else None

"""An adapter in three steps, so that a benchmark can time the peer's own work alone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Staged:
    """A callable that converts the arguments, calls the peer, and converts its result."""

    prepare: Callable[..., Any]  # the contract's arguments and any options → the peer's own input
    compute: Callable[[Any], Any]  # → the peer's own output; the only step that is timed
    collect: Callable[[Any], Any]  # → the contract's result

    def __call__(self, *args: Any, **options: Any) -> Any:
        return self.collect(self.compute(self.prepare(*args, **options)))

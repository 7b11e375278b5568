"""Errors in the code of a Method or a Law, which must never pass for faults of the implementation under test."""

import functools
import inspect
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from molgauge.declare.errors import UsageError

PLUMBING = ("<frozen", "<string>", "contextlib.py", "importlib/")
HARNESS = tuple(str(Path(__file__).parents[1] / name) for name in ("engine", "declare"))


class DeclarationError(UsageError):
    """A part of a Method or a Law raised, or gave something of the wrong form."""


def described(error: BaseException) -> str:
    """Return an exception with the last line of its author's own code that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    frames_outside = [f for f in frames if not any(name in f.filename for name in (*PLUMBING, *HARNESS))]
    theirs = [f for f in frames_outside if "site-packages" not in f.filename] or frames_outside[:1]
    where = "".join(f"\n  {f.filename}:{f.lineno} in {f.name}: {f.line}" for f in theirs[-1:])
    return f"{type(error).__name__}: {' '.join(str(error).split()):.400}{where}"


@contextmanager
def blaming(part: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if type(error).__module__.startswith("molgauge."):  # the harness's own signals pass through a law
            raise
        raise DeclarationError(f"{part} raised {described(error)}") from error


def blamed(function: Callable[..., Any], part: str, each: Callable[[Any], Any] | None = None) -> Callable[..., Any]:
    """Return the function, naming `part` if it raises. With `each`, it yields, and `each` vets what it yields."""
    if not callable(function):
        raise UsageError(f"{part} must be a function, not {function!r:.60}")
    function = getattr(function, "unblamed", function)

    def call(*args: Any) -> Any:
        with blaming(part):
            return function(*args)

    def stream(*args: Any) -> Iterator[Any]:
        assert each
        with blaming(part):
            items = function(*args)
            if not isinstance(items, Iterator | list):
                raise DeclarationError(f"{part} must use yield, but it returned {type(items).__name__}")
            yield from map(each, items)

    wrapper: Any = functools.wraps(function, updated=())(stream if each else call)
    wrapper.unblamed = function
    return wrapper


def wrong_keyword(error: TypeError, kinds: tuple[type, ...]) -> str:
    """Add the right keywords to Python's refusal of a declaration's; or nothing, if the error is another."""
    for kind in kinds:
        if str(error).startswith(call := f"{kind.__name__}.__init__()"):
            takes = ", ".join(inspect.signature(kind).parameters)
            return f"{kind.__name__}{str(error).removeprefix(call)}. It takes: {takes}"
    return ""

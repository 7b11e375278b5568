"""The errors that a wrong call gets, from a user or from a law."""

import difflib
from collections.abc import Iterable


class UsageError(ValueError):
    """The call or its input was wrong. The message names the cause, and needs no traceback."""


class OutsideLimitsError(Exception):
    """A law wanted a call that the implementation makes no claim about."""


class Stopped(BaseException):
    """A signal to end has come. It is no `SystemExit`, which is caught round users' code as a fault of theirs."""

    def __init__(self, signal: int) -> None:
        self.status = 128 + signal


def unknown(what: str, name: str, choices: Iterable[str]) -> UsageError:
    """Return the error for a wrong name, which lists the right ones."""
    return UsageError(f"unknown {what} {name!r}.{offered(name, choices) or ' Choose from: none'}")


def offered(name: str, choices: Iterable[str]) -> str:
    """Return the sentences that offer the right names in place of a wrong one, if there are any."""
    names = list(choices)
    guess = "".join(f" Did you mean {close!r}?" for close in difflib.get_close_matches(name.lower(), names, n=1))
    return f"{guess} Choose from: {', '.join(names)}" if names else ""

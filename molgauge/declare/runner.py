"""A runner: how `molgauge run` answers a method for people's own files."""

import dataclasses
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from molgauge.declare.errors import UsageError, unknown
from molgauge.declare.files import require_suffixes

Block = Mapping[str, Any]  # rows, as an array or a list for each column. One value stands for its whole column

# What a value may be given as in Python, by the type of its field.
GIVEN_AS: dict[type, tuple[Any, str]] = {
    bool: (bool, "True or False"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str | os.PathLike, "text"),
    Path: (str | os.PathLike, "a path"),
}
OURS = ("method", "files", "format", "out", "using", "jobs", "timeout", "scheduler", "progress", "all_notes", "help")


@dataclass(frozen=True)
class NoOptions:
    pass


@dataclass(frozen=True)
class Setting:
    """One field of an options class."""

    name: str
    kind: type
    default: Any  # dataclasses.MISSING if it is required
    choices: tuple[Any, ...] = ()
    optional: bool = False
    repeats: bool = False
    help: str = ""
    metavar: str = ""

    def vetted(self, value: Any) -> Any:
        if value is None and self.optional:
            return None
        if self.repeats:
            return tuple(map(self._one, value if isinstance(value, list | tuple) else [value]))
        return self._one(value)

    def _one(self, value: Any) -> Any:
        if self.choices and value not in self.choices:
            raise unknown(f"value of {self.name}:", str(value), map(str, self.choices))
        types, words = GIVEN_AS[self.kind]
        if not isinstance(value, types) or (isinstance(value, bool) and self.kind is not bool):
            raise UsageError(f"{self.name} must be {words}, not {value!r}")
        return self.kind(value)


@dataclass(frozen=True)
class Runner:
    """`answer(path, options, compute)` yields blocks of rows and notes; ValueError or OSError means a bad file.

    `compute` is None, or the implementation named by `--using`: it takes the method's arguments, in ångström, and
    returns an array that is finite and of the right shape. Many files are answered in workers, which import the module
    of `answer` again: so let it import what is slow, such as numba, only when it is called.
    """

    method: str
    summary: str
    _: dataclasses.KW_ONLY
    answer: Callable[[Path, Any, Callable[..., Any] | None], Iterator[Block | str]]
    suffixes: Sequence[str]  # of the files that are taken from a folder, in any case and with or without ".gz"
    # A dataclass. Its __post_init__, and its vet_files(count) if it has one, raise ValueError for a wrong call.
    options: type = NoOptions
    document: bool = False  # whether `answer` yields its notes and then one `Document`, in place of rows

    def __post_init__(self) -> None:
        owner = f"the runner of {self.method}"
        require_suffixes(self.suffixes, owner)
        if not callable(self.answer):
            raise UsageError(f"{owner} needs answer=FUNCTION, which takes (path, options, compute)")
        if not (isinstance(self.options, type) and dataclasses.is_dataclass(self.options)):
            raise UsageError(f"{owner} takes options=CLASS, a dataclass, not {self.options!r:.60}")
        if taken := [name for name in self.settings if name in OURS]:
            raise UsageError(f"{owner} has an option {taken[0]}, which `run` has already: give it another name")

    @cached_property
    def settings(self) -> dict[str, Setting]:
        hints = get_type_hints(self.options, include_extras=True)
        return {each.name: _setting(each, hints[each.name]) for each in dataclasses.fields(self.options) if each.init}

    def options_from(self, given: Mapping[str, Any]) -> Any:
        for name in given.keys() - self.settings.keys():
            raise unknown(f"option of {self.method}", name, self.settings)
        for name, setting in self.settings.items():
            if setting.default is dataclasses.MISSING and name not in given:
                raise UsageError(f"{self.method} needs the option {name}")
        try:
            return self.options(**{name: self.settings[name].vetted(value) for name, value in given.items()})
        except (ValueError, OSError) as error:
            raise UsageError(str(error)) from None

    @staticmethod
    def vet_files(options: Any, count: int) -> None:
        if hasattr(options, "vet_files"):
            try:
                options.vet_files(count)
            except ValueError as error:
                raise UsageError(str(error)) from None


def _setting(field: dataclasses.Field[Any], hint: Any) -> Setting:
    kind, *words = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    optional = get_origin(kind) in (Union, UnionType) and len(get_args(kind)) == 2 and NoneType in get_args(kind)
    if optional:
        (kind,) = set(get_args(kind)) - {NoneType}
    repeats = get_origin(kind) is tuple and get_args(kind)[1:] == (...,)
    if repeats:
        kind = get_args(kind)[0]
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    kind = type(choices[0]) if choices else kind
    if kind not in GIVEN_AS:
        raise UsageError(
            f"the option {field.name} is {kind}, but an option is bool, int, float, str, Path or Literal[...], "
            "or X | None or tuple[X, ...] of one of those"
        )
    default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
    return Setting(field.name, kind, default, choices, optional, repeats, *map(str, words[:2]))

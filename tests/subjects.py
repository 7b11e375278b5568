"""Implementations whose verdict is known, for testing the harness itself."""

import inspect
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple


class Subject(NamedTuple):
    """An implementation, and the accuracy that is claimed for it."""

    target: str  # package.module:name
    kind: str  # the last part of its module's name
    claim: dict[str, Any]  # any of points, slices, tolerance and float32; empty for exact


def subject(**claim: Any) -> Callable:
    """Mark a module-level function as a subject with this claim."""

    def mark(function: Callable) -> Callable:
        module = function.__module__
        function.subject = Subject(f"{module}:{function.__name__}", module.rpartition(".")[2], claim)
        return function

    return mark


def on(*bases: Any, **settings: Any) -> Callable:
    """Make one subject from `template(base, *arguments, **settings)` for each base, with that base's claim.

    Each is added to the template's module as `<template>_<settings>_<base.name>`, with the settings filled into its
    docstring. A template with a `memory` parameter gets a dictionary that lasts from call to call.
    """

    def expand(template: Callable) -> Callable:
        words = [str(value).replace(".", "p").replace("-", "m") for value in settings.values()]
        for base in bases:
            variant = _bound(template, base, settings)
            variant.__name__ = variant.__qualname__ = "_".join([template.__name__, *words, base.name])
            variant.__module__, variant.__doc__ = template.__module__, template.__doc__.format(**settings)
            setattr(sys.modules[template.__module__], variant.__name__, subject(**base.claim)(variant))
        return template

    return expand


def subjects_in(*modules: ModuleType) -> list[Subject]:
    """Return the subjects that the modules define."""
    marks = [(module, getattr(value, "subject", None)) for module in modules for value in vars(module).values()]
    return [mark for home, mark in marks if isinstance(mark, Subject) and mark.target.startswith(f"{home.__name__}:")]


def forget_subjects() -> None:
    """Have each module of subjects imported anew, so that none keeps anything from an earlier call."""
    for name, module in list(sys.modules.items()):
        if name.startswith("tests.") and subjects_in(module):
            package, _, last = name.rpartition(".")
            del sys.modules[name], vars(sys.modules[package])[last]


def _bound(template: Callable, base: Any, settings: dict[str, Any]) -> Callable:
    _, *parameters = inspect.signature(template).parameters.values()
    if any(parameter.name == "memory" for parameter in parameters):
        settings = {**settings, "memory": {}}

    def variant(*arguments: Any) -> Any:
        return template(base, *arguments, **settings)

    variant.__signature__ = inspect.Signature([parameter for parameter in parameters if parameter.name not in settings])
    return variant

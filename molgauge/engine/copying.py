"""Pickles users' code for a worker."""

import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import cloudpickle


def pickled(value: Any, functions: Iterable[Callable[..., Any]] = ()) -> bytes:
    """Copy these functions of it with the globals that they read, which may have changed since their import."""
    found = {inspect.getmodule(getattr(function, "func", function)) for function in functions}
    modules = [module for module in found if module and _is_users(module.__name__, getattr(module, "__file__", ""))]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        with suppress(Exception):  # a global such as a loaded library cannot be copied, so the worker imports it
            return bytes(cloudpickle.dumps(value))
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    return bytes(cloudpickle.dumps(value))


def _is_users(name: str, file: str | None) -> bool:
    return bool(file and file.endswith(".py") and "-packages" not in file and not name.startswith("molgauge."))

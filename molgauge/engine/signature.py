"""Tells a function that does not fit the contract from one that is wrong, and writes a wrapper for it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any, NamedTuple

from molgauge.declare.errors import UsageError

Names = Mapping[str, Sequence[str]]  # each parameter, in order, with its other names


class Contract(NamedTuple):
    names: Names
    added_to: Mapping[str, str]  # see `Method`


def require_fit(function: Callable[..., Any], target: str, contract: Contract, options: Mapping[str, Any]) -> None:
    """Raise a `UsageError` unless the function takes the contract's arguments, in their order."""
    try:
        signature = inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):
        return  # compiled functions may have none
    if hasattr(function, "py_func"):  # numba's
        signature = inspect.signature(function.py_func)
    try:
        bound = signature.bind(*contract.names, **options)
    except TypeError as error:
        problem = str(error)
    else:
        misplaced = [
            f"its {name} would be given {given}"
            for name, given in bound.arguments.items()
            if name not in options and isinstance(given, str) and _is_misplaced(name, given, signature, contract.names)
        ]
        if not misplaced:
            return
        problem = ", and ".join(misplaced)
    name, (arguments, unused) = target.rpartition(":")[2], _arguments(signature, contract, options)
    reminder = f"    # It has no parameter for {' or '.join(unused)}.\n" * bool(unused)
    raise UsageError(
        f"{target} takes {_plain(signature)}, but is called as ({', '.join(contract.names)}): {problem}.\n"
        f"Save this as wrapper.py, fill in any ..., and name wrapper.py:wrapped instead:\n\n"
        f"{_import_line(target)}\n\ndef wrapped({', '.join(contract.names)}):\n"
        f"{reminder}    return {name}({', '.join(arguments)})"
    )


def _meaning(name: str, contract: Names) -> str | None:
    """Return the contract's name for a parameter. The last match wins, so that `probe_radius` is the probe."""
    words = {name.lower(), *name.lower().split("_")}
    return next((ours for ours in reversed(list(contract)) if words & {ours, *contract[ours]}), None)


def _is_misplaced(name: str, given: str, signature: Signature, contract: Names) -> bool:
    """Say so only when the names leave no doubt: another parameter is plainly the one meant."""
    others = {_meaning(other, contract) for other in signature.parameters if other != name}
    return _meaning(name, contract) not in (given, None) and given in others


def _arguments(signature: Signature, contract: Contract, options: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    """Return the call's arguments, and those of the contract that found no place."""
    parameters = [p for p in signature.parameters.values() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    values = {name: repr(value) for name, value in options.items()}
    unplaced = list(contract.names)
    for parameter in parameters:
        if (meaning := _meaning(parameter.name, contract.names)) in unplaced and parameter.name not in values:
            values[parameter.name] = unplaced.pop(unplaced.index(meaning))
    for parameter in parameters:
        if parameter.name not in values and parameter.default is parameter.empty:
            values[parameter.name] = unplaced.pop(0) if unplaced else "..."
    for extra, host in contract.added_to.items():
        if extra in unplaced and host in values.values():
            unplaced.remove(extra)
            values = {name: f"{host} + {extra}" if value == host else value for name, value in values.items()}
    return [
        values[p.name] if p.kind is Parameter.POSITIONAL_ONLY else f"{p.name}={values[p.name]}"
        for p in parameters
        if p.name in values
    ], unplaced


def _plain(signature: Signature) -> Signature:
    parameters = [parameter.replace(annotation=Parameter.empty) for parameter in signature.parameters.values()]
    return signature.replace(parameters=parameters, return_annotation=Signature.empty)


def _import_line(target: str) -> str:
    place, _, name = target.rpartition(":")
    name = name.partition(".")[0]
    if not place:
        return f"# import {name} here"
    if not place.endswith(".py"):
        return f"from {place} import {name}"
    parts = Path(place).with_suffix("").parts
    if all(part.isidentifier() for part in parts):
        return f"from {'.'.join(parts)} import {name}"
    return f"import runpy\n\n{name} = runpy.run_path({place!r})[{name!r}]"

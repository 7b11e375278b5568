"""Finds methods and implementations by the names that users give."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from molgauge.declare.accuracy import Accuracy
from molgauge.declare.config import declared_implementations
from molgauge.declare.errors import UsageError, unknown
from molgauge.declare.implementation import Implementation
from molgauge.declare.method import Method

Target = str | Implementation | Callable[..., Any]


class Registry:
    """The given methods, with their own implementations and those of the project around the current folder."""

    def __init__(self, methods: Iterable[Method]) -> None:
        self.methods = {method.name: method for method in methods}

    def method(self, name: str) -> Method:
        if name not in self.methods:
            raise unknown("method", name, self.methods)
        return self.methods[name]

    def implementations(self, method: Method) -> dict[str, Implementation]:
        declared = [implementation for owner, implementation in self._declared if owner is method]
        return {implementation.name: implementation for implementation in (*declared, *method.implementations)}

    def resolve(self, method: Method, targets: Sequence[Target], claim: Accuracy) -> list[Implementation]:
        """Turn targets into implementations with distinct names.

        A claim is about the targets that have no declaration. If all have one, it replaces what they declare.
        """
        found = [self._resolve(method, target) for target in targets]
        if claim != Accuracy():
            if not found:
                raise UsageError(f"{claim.flags} is a claim about a target: name the target as well")
            claimed = [not declared for _, declared in found]
            found = [
                (
                    replace(implementation, accuracy=claim, declared_in="")
                    if is_claimed or not any(claimed)
                    else implementation,
                    True,
                )
                for (implementation, _), is_claimed in zip(found, claimed, strict=True)
            ]
        distinct: dict[str, Implementation] = {}
        for position, (implementation, _) in enumerate(found, 1):
            method.validate(implementation)
            if distinct.get(implementation.name, implementation) != implementation:
                implementation = replace(implementation, name=f"{implementation.name} ({position})")
            distinct[implementation.name] = implementation
        return list(distinct.values())

    @cached_property
    def _declared(self) -> list[tuple[Method, Implementation]]:
        return declared_implementations(Path.cwd(), self.methods)

    def _resolve(self, method: Method, target: Target) -> tuple[Implementation, bool]:
        """Return the implementation, and whether it has a declaration."""
        if isinstance(target, Implementation):
            return target, True
        if callable(target):
            return Implementation(getattr(target, "__name__", type(target).__name__), target), False
        if not isinstance(target, str):
            raise UsageError(f"a target is a name, a function or an Implementation, not {target!r}")
        if ":" in target:
            return Implementation(target, target), False
        if target.endswith(".py"):
            raise UsageError(f"name the function as well, as in {target}:NAME")
        declared = self.implementations(method)
        if target not in declared:
            raise unknown(f"implementation of {method.name}", target, [*declared, "FILE.py:NAME", "MODULE:NAME"])
        return declared[target], True

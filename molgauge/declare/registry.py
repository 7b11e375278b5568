"""Finds methods and implementations by the names that users give."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from molgauge.declare import plugins
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.config import declared_implementations, imported_method, require_known_methods, with_imported_laws
from molgauge.declare.errors import UsageError, unknown
from molgauge.declare.implementation import Implementation
from molgauge.declare.method import Method
from molgauge.declare.project import Project
from molgauge.declare.trainable import MANIFEST, manifest_in

Target = str | Path | Implementation | Callable[..., Any]


class Registry:
    """The given methods, with what installed packages add, and the project around `start` or the current folder."""

    def __init__(self, methods: Iterable[Method], start: Path | None = None) -> None:
        self._given = {method.name: method for method in methods}
        self._offered = plugins.installed("methods")
        self._start = start or Path.cwd()
        self._ready: dict[str, Method] = {}

    @cached_property
    def project(self) -> Project:
        project = Project.around(self._start)
        require_known_methods(project, self._names(project))
        return project

    @property
    def names(self) -> list[str]:
        return self._names(self.project)

    @property
    def methods(self) -> dict[str, Method]:
        return {name: self.method(name) for name in self.names}

    def method(self, name: str) -> Method:
        if name not in self._ready:
            self._ready[name] = self._with_added_laws(self._plain_method(name))
        return self._ready[name]

    def implementations(self, method: Method) -> dict[str, Implementation]:
        declared = declared_implementations(self.project, method)
        return {implementation.name: implementation for implementation in (*declared, *method.implementations)}

    def own(self) -> list[tuple[Method, Implementation]]:
        """Return the implementations that the project answers for: those in its TOML, and those of its own methods."""
        project = self.project
        whole = [*project.methods, *(self._given if project.is_molgauge else ())]
        names = dict.fromkeys([*(entry.value["method"] for entry in project.implementations.values()), *whole])
        return [
            (method, implementation)
            for method in map(self.method, names)
            for implementation in self.implementations(method).values()
            if implementation.declared_in or (method.name in whole and implementation.role != "peer")
        ]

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

    def _names(self, project: Project) -> list[str]:
        return list(dict.fromkeys([*self._given, *self._offered, *project.methods]))

    def _plain_method(self, name: str) -> Method:
        project = self.project
        if name not in self.names:
            raise unknown("method", name, self.names)
        # The project's entry is newer than that of its installed copy.
        entries = [project.methods[name]] if name in project.methods else self._offered.get(name, [])
        if not entries:
            return self._given[name]
        if name in self._given or len(entries) > 1:
            with entries[-1].blamed():
                raise UsageError(f"there is already a method named {name}: give this one another name")
        method = imported_method(entries[0], name, project.root)
        # Its targets are written from the project's folder, wherever the command is run.
        rooted = [replace(each, root=str(project.root)) for each in method.implementations]
        return replace(method, implementations=rooted)

    def _with_added_laws(self, method: Method) -> Method:
        own = self.project.laws.get(method.name)
        for entry in filter(None, [*plugins.installed("laws").get(method.name, []), own]):
            method = with_imported_laws(method, entry, self.project.root)
        return method

    def _resolve(self, method: Method, target: Target) -> tuple[Implementation, bool]:
        """Return the implementation, and whether it has a declaration."""
        if isinstance(target, Implementation):
            return target, True
        if callable(target):
            return Implementation(getattr(target, "__name__", type(target).__name__), target), False
        if isinstance(target, Path):
            return _trained(method, target), True
        if not isinstance(target, str):
            raise UsageError(f"a target is a name, a function or an Implementation, not {target!r}")
        folder = Path(target)
        is_folder = os.path.isdir(folder) and ("/" in target or (folder / MANIFEST).exists())  # noqa: PTH112
        if is_folder and target not in self.implementations(method):  # a declared name comes first
            return _trained(method, folder), True
        if ":" in target:
            return Implementation(target, target), False
        if target.endswith(".py"):
            raise UsageError(f"name the function as well, as in {target}:NAME")
        declared = self.implementations(method)
        if target not in declared:
            raise unknown(f"implementation of {method.name}", target, [*declared, "FILE.py:NAME", "MODULE:NAME"])
        return declared[target], True


def _trained(method: Method, folder: Path) -> Implementation:
    manifest = manifest_in(folder)
    for model in method.models:
        if model.name == manifest["model"]:
            return model.implementation(folder, manifest)
    raise UsageError(f"{folder} holds the model {manifest['model']!r}, which does not compute {method.name}")

"""Collects what a project answers for: its implementations, by method, and its studies."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pytest

from molgauge.declare.errors import UsageError
from molgauge.declare.project import Project


class Declarations(pytest.File):
    def collect(self) -> Iterator[pytest.Collector]:
        self.add_marker("molgauge")
        # Otherwise a project's -W error would turn NumPy's remarks on a degenerate input into failures of ours.
        self.add_marker(pytest.mark.filterwarnings("default"))
        project = Project.around(self.path.parent)
        if not project.declares:
            return
        from molgauge import catalog
        from molgauge.catalog.studies import own_studies
        from molgauge.declare.registry import Registry
        from molgauge.pytest_plugin.claims import StudyClaims
        from molgauge.pytest_plugin.laws import MethodImplementations
        from molgauge.pytest_plugin.nodes import node_names

        registry, implementations, studies = (
            Registry(catalog.methods(), project.root),
            defaultdict(list),
            own_studies(project),
        )
        for method, implementation in registry.own():
            implementations[method.name].append(implementation)
        names = iter(node_names([*implementations, *studies]))
        for method_name, its_own in implementations.items():
            method = registry.method(method_name)
            yield MethodImplementations.from_parent(self, name=next(names), method=method, implementations=its_own)
        for label, target in studies.items():
            entry = project.studies.get(label)
            yield StudyClaims.from_parent(self, name=next(names), label=label, target=target, entry=entry)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException]) -> Any:  # type: ignore[override]
        if isinstance(excinfo.value, UsageError):
            from molgauge.report.text import printable

            return printable(str(excinfo.value))
        return super().repr_failure(excinfo)

"""Runs the check in this process, so that all its runs share one compile, and see what a test has patched."""

from dataclasses import replace

import pytest

from molgauge import catalog
from molgauge.engine import candidate, host
from molgauge.engine.examination import Examination
from molgauge.engine.worker import Mishap

METHODS = {method.name: method for method in catalog.methods()}
ON_GPU = [
    (method, each)
    for method in METHODS.values()
    for each in method.implementations
    if each.device == "cuda" and each.requires != "torch"
]

each_implementation = pytest.mark.parametrize(
    ("method", "implementation"), ON_GPU, ids=[f"{method.name}-{each.name}" for method, each in ON_GPU]
)


class Here:
    """Stands in for a worker."""

    alive = True

    def __init__(self, cores):
        self._host = host.Host()

    def ask(self, request, *arguments, **limits):
        reply = host._outcome(getattr(self._host, request), arguments)
        if isinstance(reply, host.Raised):
            raise Mishap(*reply)
        return reply

    def close(self):
        pass


def assert_laws_hold(monkeypatch, method, implementation, effort):
    """Return the number of cases of each law."""
    monkeypatch.setattr(candidate, "Worker", Here)
    with candidate.Candidate(method, implementation, timeout=600) as subject:
        examination = Examination(subject, 0, replace(effort, patient=True))
        assert [(each.case.law.name, each.case.kind, each.cause) for each in examination.violations()] == []
    return {law: tally.cases for law, tally in examination.tallies.items()}

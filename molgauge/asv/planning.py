"""Lists the numbers to track, from the working tree's declarations."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from molgauge import catalog
from molgauge.asv import studying
from molgauge.asv.measuring import CPU, GPU_RATIOS, REFERENCE
from molgauge.asv.session import Session
from molgauge.asv.tracked import Quantity, Tracked
from molgauge.catalog.studies import own_studies
from molgauge.declare.arguments import Args, numbers_in
from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.method import Method
from molgauge.declare.registry import Registry
from molgauge.engine.fingerprints import digest


def plan(session: Session) -> list[Tracked]:
    registry = Registry(catalog.methods(), Path(session.start))
    own, tracked = registry.own(), list[Tracked]()
    for method in {method.name: method for method, _ in own}.values():
        fingerprints = {name: _fingerprint(args) for name, args in method.workload_inputs().items()}
        for owner, implementation in own:
            if owner is method:
                tracked += _of_implementation(method, implementation, fingerprints)
    for name in own_studies(registry.project):
        tracked += studying.cells(session, name)
    if not tracked:
        raise UsageError(
            f"{registry.project.root} declares nothing to track: no implementation of a method with workloads, "
            "and no study with a Table(..., errors=True)"
        )
    return tracked


def _of_implementation(method: Method, implementation: Implementation, inputs: dict[str, str]) -> Iterator[Tracked]:
    # The plain ones are yardsticks, and would take most of the time on large inputs.
    plain = implementation.role == "plain" or implementation.name == REFERENCE
    units: dict[Quantity, str] = {"time": "seconds", "memory": "bytes"}
    if implementation.is_handed_device_arrays:
        del units["memory"]  # only the host's can be measured
    if method.answer == "unique" or method.known_answer:
        units["error"] = method.unit or "error"
    if not plain:
        units["ratio"] = "time / reference's time"
    for case in ["{}-{}".format(*method.smallest_workload())] if plain and inputs else inputs:
        for quantity, unit in units.items():
            yield Tracked(quantity, method.name, implementation.name, case, unit=unit, fingerprint=inputs[case])
        if implementation.is_handed_device_arrays:
            has_cpu = any(each.name == CPU for each in method.implementations)
            for column, (baseline, transfers) in GPU_RATIOS.items():
                if has_cpu or baseline != CPU:
                    unit = f"time{' with transfers' * transfers} / {baseline}'s time"
                    yield Tracked("ratio", method.name, implementation.name, case, column, unit, inputs[case])


def _fingerprint(args: Args) -> str:
    """Tell a changed input, but not one that another machine has rounded differently."""
    arrays = list(map(numbers_in, args))
    sums = [f"{np.abs(array.astype(complex)).sum():.5g}" for array in arrays if array.dtype.kind in "biufc"]
    return digest(([array.shape for array in arrays], sums))[:8]

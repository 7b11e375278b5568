"""The Python interface. The commands are thin wrappers round it."""

import functools
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from molgauge import catalog
from molgauge.declare import defaults
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args
from molgauge.declare.devices import BASELINES
from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.loading import load
from molgauge.declare.method import Method
from molgauge.declare.record import Record, reading_stored
from molgauge.declare.registry import Registry, Target
from molgauge.engine import bench as benching
from molgauge.engine import check as checking
from molgauge.engine import replay as replaying
from molgauge.engine.check_files import Sweep, check_files
from molgauge.engine.program import Program
from molgauge.engine.reading import Files, Paths, are_paths, timed_inputs, valid_input
from molgauge.engine.records import settled
from molgauge.engine.sweep.sweeping import Where
from molgauge.report.notes import to_standard_error
from molgauge.report.progress import shown

Place = str | os.PathLike[str]


def get(method: str, implementation: str = "cpu") -> Callable[..., Any]:
    """Return an implementation as a plain function, which runs in this process or launches its command.

    >>> get("sasa", "reference")([[0, 0, 0]], [1.7], 1.4).round(6).tolist()
    [120.762822]
    """
    declared, found = _built_in(method, implementation) or _resolved(method, implementation)
    if found.missing:
        raise UsageError(f"{found.name} is {found.missing}")
    function = _plain_function(declared, found)
    if found.length_unit == "angstrom":
        return function

    def in_angstroms(*args: Any) -> Any:
        arrays = tuple(np.asarray(argument) if np.ndim(argument) else argument for argument in args)
        result = function(*declared.in_unit(arrays, found.length_unit))
        return np.asarray(result) * declared.scale("result", found.length_unit)

    return in_angstroms


def check(
    method: str | Method,
    *targets: Target,
    float32: bool = False,
    inputs: Paths | None = None,
    input_only: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    seed: int | None = None,
    thorough: bool = False,
    timeout: float = defaults.TIMEOUT,
    failures: Place = defaults.FAILURES,
    progress: bool = False,
    **claim: float | None,
) -> Record:
    """Put each target, or else every implementation, through the method's laws.

    A target is a function, a declared name, "file.py:name", "package.module:name" or an `Implementation`. It claims to
    be exact, unless `float32` or a class such as `points=960`, `slices=20` or `tolerance=0.5` says otherwise. Each
    failure is saved in the folder `failures`, for `replay`.

    `inputs` names files, folders or patterns. Each file is tried as well, or with `input_only` instead, on `jobs` cores
    or on the Dask cluster at `scheduler`.
    """
    registry, declared = registered(method)
    named = registry.resolve(declared, targets, Accuracy.claimed(float32, **claim))
    implementations = named or list(registry.implementations(declared).values())
    settings = settled(seed, timeout) | {"thorough": thorough}
    if inputs is None:
        if input_only or jobs is not None or scheduler is not None:
            raise UsageError("input-only, jobs and scheduler are about files: name some with --input")
        with shown(progress) as report:
            return checking.check(declared, implementations, bool(named), settings, Path(failures), report)
    say = to_standard_error if progress else lambda line: None
    sweep = Sweep(Files(declared, inputs), Where(jobs, scheduler), input_only, isinstance(method, str), say)
    with shown(progress) as report:
        return check_files(declared, implementations, bool(named), settings, sweep, Path(failures), report)


def bench(
    method: str | Method,
    *targets: Target,
    float32: bool = False,
    inputs: Mapping[str, Sequence[Any]] | Paths | None = None,
    threads: int = 1,
    alone: bool = False,
    seed: int | None = None,
    timeout: float = defaults.TIMEOUT,
    failures: Place = defaults.FAILURES,
    progress: bool = False,
    **claim: float | None,
) -> Record:
    """Check briefly, and then time, each target or else every implementation. Targets and claims are as for `check`.

    When all the targets are your own, the tuned implementations and the peers are timed beside them, unless `alone`.
    So are `cpu` and the reference beside a target that runs on a GPU.
    `inputs` replaces the method's workloads. It names files, folders or patterns, or maps names to tuples of the
    method's arguments.
    """
    registry, declared = registered(method)
    named = registry.resolve(declared, targets, Accuracy.claimed(float32, **claim))
    implementations = named or list(registry.implementations(declared).values())
    if named and not alone and all(implementation.role == "user" for implementation in named):
        taken = {implementation.name for implementation in named}
        rivals = [
            each for each in declared.implementations if each.role in ("tuned", "peer") and each.name not in taken
        ]
        implementations = [*named, *rivals]
    if not alone and any(implementation.is_handed_device_arrays for implementation in named):
        absent = set(BASELINES) - {implementation.name for implementation in implementations}
        implementations = [*implementations, *(each for each in declared.implementations if each.name in absent)]
    settings = settled(seed, timeout) | {"threads": threads}
    files = None
    if inputs is None:
        timed = declared.workload_inputs()
    elif are_paths(inputs):
        timed = timed_inputs(declared, files := Files(declared, inputs))
    else:
        timed = _valid_inputs(declared, inputs)
    if not timed:
        raise UsageError(f"there is nothing to time: give the method {declared.name} workloads=, or pass inputs")
    with shown(progress) as report:
        names = [implementation.name for implementation in named]
        named_files = files.to_json() if files else None
        return benching.bench(declared, implementations, names, timed, settings, Path(failures), report, named_files)


def replay(
    record: Record | Place, target: Target | None = None, *, timeout: float | None = None, progress: bool = False
) -> Record:
    """Repeat the failures in a record or its file, each in a fresh worker, on the same target or on another."""
    stored = record if isinstance(record, Record) else Record.load(record)
    if not stored.method:
        raise UsageError(f"a record of kind {stored.kind} cannot be replayed: name a file in {defaults.FAILURES}")
    with reading_stored():
        name, timeout = str(stored.method["name"]), float(stored.settings["timeout"]) if timeout is None else timeout
    registry, declared = registered(name)
    instead = None if target is None else registry.resolve(declared, [target], Accuracy())[0]
    with shown(progress) as report:
        return replaying.replay(declared, stored, instead, settled(None, timeout)["timeout"], report)


def _plain_function(method: Method, found: Implementation) -> Callable[..., Any]:
    try:
        if found.command:
            return Program(found.command, found.options, found.root, method.example()).found()
        function = load(found.target, found.root) if isinstance(found.target, str) else found.target
    except UsageError as error:
        raise UsageError(f"{found.origin}{error}") from None
    return functools.partial(function, **found.options) if found.options else function


def _built_in(method: str, name: str) -> tuple[Method, Implementation] | None:
    """Look without reading the project, whose own files may be the ones that are asking."""
    pairs = ((owner, each) for owner in catalog.methods() if owner.name == method for each in owner.implementations)
    return next((pair for pair in pairs if pair[1].name == name), None)


def _resolved(method: str, name: str) -> tuple[Method, Implementation]:
    registry, declared = registered(method)
    if name == "reference" and name not in registry.implementations(declared):
        return declared, Implementation(name, declared.reference)
    return declared, registry.resolve(declared, [name], Accuracy())[0]


def registered(method: str | Method) -> tuple[Registry, Method]:
    if isinstance(method, Method):
        method.require_sound()
        return Registry([*catalog.methods(), method]), method
    registry = Registry(catalog.methods())
    return registry, registry.method(method)


def _valid_inputs(method: Method, inputs: object) -> dict[str, Args]:
    contract = f"({', '.join(method.parameters)})"
    if not isinstance(inputs, Mapping) or not inputs:
        raise UsageError(f"inputs must map one or more names to tuples of {contract}, or name files")
    valid = {}
    for name, args in inputs.items():
        try:
            valid[str(name)] = valid_input(method, args)[0]
        except ValueError as error:
            raise UsageError(f"input {name!r} {error}") from None
        if not method.size(*valid[str(name)]):
            raise UsageError(f"input {name!r} is not a valid {contract}: it has no {method.item}s to time")
    return valid

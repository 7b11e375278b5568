"""People's own files as a method's inputs."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeGuard

import numpy as np

from molgauge.declare.arguments import Args
from molgauge.declare.blame import DeclarationError
from molgauge.declare.errors import UsageError
from molgauge.declare.inputs import Values
from molgauge.declare.method import Method
from molgauge.declare.record import Json
from molgauge.engine.sweep.outcomes import Outcome, bad, reason_of
from molgauge.engine.sweep.sources import Source, find_sources

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

MOST_LISTED = 100  # files of any kind in a record
MOST_TIMED, SPREAD = 20, 10  # files: of more than the first, the second are chosen


def are_paths(given: object) -> TypeGuard[Paths]:
    each = given if isinstance(given, list | tuple) else [given]
    return bool(each) and all(isinstance(path, str | os.PathLike) for path in each)


class Files:
    """The files of one call, and which of them were bad."""

    def __init__(self, method: Method, paths: Paths) -> None:
        if method.files is None:
            raise UsageError(f"{method.name} reads no files: its Method has no files=molgauge.FileInput(...)")
        if isinstance(paths, Mapping):
            raise UsageError("the inputs of a check are files, folders or patterns, not arrays")
        given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        self.sources = find_sources(given, method.files.suffixes)
        self.paths = list(map(str, given))
        self._bad, self._listed = 0, list[Json]()

    def note_bad(self, outcome: Outcome) -> None:
        self._bad += 1
        if len(self._listed) < MOST_LISTED:
            self._listed.append({"file": outcome.name, "reason": outcome.problem})

    def require_good(self, tried: int) -> None:
        if self._bad == tried:
            first = "{file}: {reason}".format(**self._listed[0])
            raise UsageError(first if tried == 1 else f"none of {tried:,} files could be used. The first is {first}")

    def to_json(self) -> Json:
        return {"paths": self.paths, "count": len(self.sources), "bad": self._bad, "bad_files": self._listed}


def valid_input(method: Method, given: Sequence[object]) -> tuple[Args, Values]:
    """Return a user's arguments in the contract's types, with the true answer, or raise `ValueError`."""
    try:
        args = method.conformed(given)
        return args, method.truth(*args)
    except (TypeError, ValueError) as error:
        raise ValueError(f"is not a valid ({', '.join(method.parameters)}): {error.__cause__ or error}") from None


def read_input(method: Method, name: str) -> tuple[Args, Values]:
    assert method.files
    given = method.files.arguments(Path(name))
    if not (isinstance(given, tuple) and len(given) == len(method.parameters)):
        raise DeclarationError(f"files= of {method.name} must give a tuple ({', '.join(method.parameters)})")
    try:
        args, truth = valid_input(method, given)
    except ValueError as error:
        raise ValueError(f"it {error}") from None
    if not method.size(*args):
        raise ValueError(f"it has no {method.item}s")
    return args, truth


def timed_inputs(method: Method, files: Files) -> dict[str, Args]:
    """Read the files that `bench` will time."""
    sources, inputs = _spread(files.sources), {}
    for source in sources:
        try:
            if source.problem:
                raise ValueError(source.problem)
            inputs[source.name] = read_input(method, source.name)[0]
        except UsageError:
            raise
        except Exception as error:
            files.note_bad(bad(source.name, reason_of(error, source.name)))
    files.require_good(len(sources))
    return inputs


def _spread(sources: list[Source]) -> list[Source]:
    """Each input takes seconds to time, so of many take a few, from the smallest to the largest."""
    by_size = sorted((source for source in sources if not source.problem), key=lambda source: source.size)
    if len(by_size) <= MOST_TIMED:
        return sources
    chosen = [by_size[round(rank)] for rank in np.linspace(0, len(by_size) - 1, SPREAD)]
    return chosen + [source for source in sources if source.problem]

"""An implementation that a sweep's job calls. It travels as its declaration, and gets a worker on its first call."""

from functools import cached_property
from pathlib import Path
from typing import Any

from molgauge.declare.command import program_of
from molgauge.declare.errors import OutsideLimitsError
from molgauge.declare.implementation import Implementation
from molgauge.declare.inputs import Values
from molgauge.declare.method import Method
from molgauge.engine.candidate import Candidate, pickled_function
from molgauge.engine.fingerprints import digest, files_named
from molgauge.engine.worker import Mishap


class StandIn:
    def __init__(self, method: Method, implementation: Implementation, timeout: float) -> None:
        self.method, self.implementation, self._timeout = method, implementation, timeout

    @cached_property
    def candidate(self) -> Candidate:
        return Candidate(self.method, self.implementation, self._timeout, watched=True)

    @property
    def identity(self) -> object:
        """All that decides its answers, other than files."""
        its = self.implementation
        return its.to_json(), isinstance(its.target, str) or digest(pickled_function(its))

    @property
    def files(self) -> set[str]:
        """The files that its declaration names."""
        its = self.implementation
        program = [program_of(its.command, its.root)] if its.command else []
        return files_named([*program, *its.command[1:], its.target, *its.options.values()], Path(its.root))

    def answer(self, *args: Any) -> Values:
        self.candidate.history.clear()  # or it would hold every input of the sweep
        return self.candidate(*args)

    def __call__(self, *args: Any) -> Values:
        """Act as a plain function, whose every failure makes the file a bad one."""
        try:
            return self.answer(*args)
        except OutsideLimitsError as error:
            raise ValueError(f"{self.implementation.name} is not for it: it is {error}") from None
        except Mishap as mishap:
            raise ValueError(f"{self.implementation.name} {mishap.summary}") from None

    def used(self) -> set[str]:
        return self.candidate.used()

    def close(self) -> None:
        self.candidate.stop()

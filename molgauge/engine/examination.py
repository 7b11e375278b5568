"""Puts one implementation through its method's laws."""

import math
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from molgauge.declare import generic
from molgauge.declare.arguments import Args
from molgauge.declare.errors import OutsideLimitsError
from molgauge.declare.inputs import InputKind, Tag
from molgauge.declare.law import Law
from molgauge.engine.candidate import Candidate
from molgauge.engine.cases import Case, RefusedError, Violation, attempt, warm_up
from molgauge.engine.worker import Mishap

MOST_LOST_WORKERS = 6
STRETCH_SECONDS, STRETCH_MEMORY = 10.0, 2e9


@dataclass(frozen=True)
class Effort:
    passes: int  # times through all the inputs, each time with new ones
    draws: int | None  # a further cap on inputs of each kind
    skips: Tag
    patient: bool  # whether stretch inputs get the full time limit
    largest: float = math.inf  # items in an input


BRIEF = Effort(passes=1, draws=2, skips=Tag.STRETCH | Tag.RACY | Tag.LARGE | Tag.INVALID, patient=False)
SMALL_ONLY = replace(BRIEF, largest=150)
USUAL = Effort(passes=1, draws=None, skips=Tag(0), patient=False)
THOROUGH = Effort(passes=5, draws=None, skips=Tag(0), patient=True)


@dataclass
class Tally:
    """How one law fared."""

    cases: int = 0
    violation: Violation | None = None
    refused: Counter[str] = field(default_factory=Counter)  # by kind of input
    left_out: dict[str, str] = field(default_factory=dict)  # kind of input → why
    mishaps: dict[str, Mishap] = field(default_factory=dict)  # the first on each kind of input
    not_run: str = ""


class Examination:
    def __init__(self, candidate: Candidate, seed: int, effort: Effort = USUAL) -> None:
        self.candidate, self.seed, self.effort = candidate, seed, effort
        self.tallies = {name: Tally() for name in candidate.method.all_laws}
        self._drawn: dict[tuple[str, int], list[Args]] = {}
        self._deadly_kinds: set[str] = set()
        self._beyond_reach: dict[str, str] = {}
        self.stopped = ""

    def violations(self, on_law: Callable[[Law], None] = lambda law: None) -> Iterator[Violation]:
        """Run every law, and yield the first violation of each as it is found."""
        for law in self.candidate.method.all_laws.values():
            if law not in generic.GUARDS:
                on_law(law)
                yield from self.violations_under(law)
        for guard in generic.GUARDS:
            self.tallies[guard.name].cases = self.candidate.calls

    def violations_under(self, law: Law) -> Iterator[Violation]:
        """Run one law that is not a guard. Its calls may be the first to break a guard as well."""
        tally = self.tallies[law.name]
        tally.not_run = self._why_not(law)
        for case in () if tally.not_run else self._cases(law):
            if violation := self._try(case, tally):
                yield violation
            if self.stopped or (tally.violation and law is not generic.rejects_invalid):
                break
        if not (tally.cases or tally.violation or tally.not_run):
            tally.not_run = self.stopped or _why_none_ran(tally)

    def _why_not(self, law: Law) -> str:
        implementation = self.candidate.implementation
        if law.name in implementation.waive:
            return implementation.waive[law.name]
        if implementation.command and law in generic.IN_PROCESS:
            return generic.FOR_FUNCTIONS_ONLY
        if law.classes and implementation.accuracy.name not in law.classes:
            return f"only for a claim of {' or '.join(law.classes)}"
        kinds = self.candidate.method.kinds_for(law)
        if not kinds:
            return "the method draws no input for it"
        if self.candidate.domain.realistic_only and not (law.realistic and any(k.tags & Tag.REALISTIC for k in kinds)):
            return "a tolerance is claimed for realistic input only"
        if all(kind.tags & self.effort.skips for kind in kinds):
            return "left out of a brief check"
        return self.stopped

    def _cases(self, law: Law) -> Iterator[Case]:
        draws = min((cap for cap in (law.draws, self.effort.draws) if cap), default=None)
        for turn in range(self.effort.passes):
            for kind in self.candidate.method.kinds_for(law):
                unrealistic = self.candidate.domain.realistic_only and not kind.tags & Tag.REALISTIC
                if not (unrealistic or kind.tags & self.effort.skips):
                    choices = self._stream(turn, kind.name, law.name)
                    for args in islice(self._inputs(kind, turn), draws):
                        yield Case(law, args, int(choices.integers(2**32)), kind.name, kind.tags)

    def _inputs(self, kind: InputKind, turn: int) -> list[Args]:
        """Draw a kind's inputs. All laws share them, and so share the reference's work."""
        if (kind.name, turn) not in self._drawn:
            self._drawn[kind.name, turn] = list(kind.draw(self._stream(turn, kind.name), self.candidate.domain))
        return self._drawn[kind.name, turn]

    def _stream(self, turn: int, *names: str) -> np.random.Generator:
        """Return random numbers that do not depend on what else has run."""
        return np.random.default_rng([self.seed, turn, *(zlib.crc32(name.encode()) for name in names)])

    def _try(self, case: Case, tally: Tally) -> Violation | None:
        """Attempt a case and count it. Return the violation if it is the first of its law."""
        if case.kind in self._deadly_kinds or case.kind in self._beyond_reach:
            tally.left_out[case.kind] = self._beyond_reach.get(case.kind, "such input ended its worker")
            return None
        if case.args and self.candidate.method.size(*case.args) > self.effort.largest:
            tally.left_out[case.kind] = "too large for a brief check"
            return None
        try:
            warm_up(self.candidate)
            stretch = case.tags & Tag.STRETCH and not self.effort.patient
            violation = self._stretch(case) if stretch else attempt(self.candidate, case)
        except RefusedError:
            tally.refused[case.kind] += 1
            return None
        except (OutsideLimitsError, _OutOfReachError) as error:
            tally.left_out[case.kind] = str(error)
            return None
        if violation is None or violation.case.law is case.law:
            tally.cases += 1
        if violation is None:
            return None
        if case.law is not generic.rejects_invalid and not self.candidate.running:
            self._note_lost_worker(violation)
        broken = self.tallies[violation.case.law.name]
        if isinstance(violation.cause, Mishap):
            broken.mishaps.setdefault(case.kind, violation.cause)
        if broken.violation or self.excuses(violation):
            return None
        broken.violation = violation
        return violation

    def excuses(self, violation: Violation) -> bool:
        """Say whether to let a violation pass, and go on with its law."""
        return violation.case.law.name in self.candidate.implementation.waive

    def _note_lost_worker(self, violation: Violation) -> None:
        self._deadly_kinds.add(violation.case.kind)
        if violation.manner == "hang":
            self.stopped = "the check stopped at a hang"
        elif len(self._deadly_kinds) >= MOST_LOST_WORKERS:
            self.stopped = f"the check stopped after {MOST_LOST_WORKERS} kinds of input ended the worker"

    def _stretch(self, case: Case) -> Violation | None:
        """Attempt an input on which a refusal, running out of memory, or mere slowness is no fault."""
        candidate = self.candidate
        if candidate.least_seconds(case.args) > STRETCH_SECONDS:
            raise _OutOfReachError("it would be slow; --thorough tries it")
        may_be_slow = candidate.slowness_could_explain_a_timeout(case.args)
        with candidate.held_to(STRETCH_SECONDS if may_be_slow else candidate.timeout, STRETCH_MEMORY):
            violation = attempt(candidate, case)
        if violation and violation.manner in ("memory", "refusal", *["hang"] * may_be_slow):
            self._beyond_reach[case.kind] = f"it {violation.cause}"
            raise _OutOfReachError(self._beyond_reach[case.kind])
        return violation


class _OutOfReachError(Exception):
    pass


def _why_none_ran(tally: Tally) -> str:
    if tally.left_out:
        return f"its inputs were left out: {next(iter(tally.left_out.values()))}"
    return "its inputs were refused" if tally.refused else "its inputs got no usable answer"

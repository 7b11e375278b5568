"""Compares one implementation: its declaration, whether it runs, its laws, and then its errors and times."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from molgauge.declare.arguments import Args
from molgauge.declare.devices import is_lost
from molgauge.declare.errors import OutsideLimitsError, UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.inputs import Tag
from molgauge.declare.method import Method
from molgauge.declare.record import Json, jsonable
from molgauge.engine.bench import note_failure
from molgauge.engine.candidate import Candidate
from molgauge.engine.cases import Case
from molgauge.engine.compare.entries import Findings
from molgauge.engine.compare.laws import base_shares, compare_laws
from molgauge.engine.compare.pairing import Duel, duels
from molgauge.engine.compare.promises import retreats
from molgauge.engine.compare.sides import Sides
from molgauge.engine.records import Progress, part_of
from molgauge.engine.worker import Mishap

PROOF_SECONDS = 120.0
BUILD_ADVICE = "If it needs files that git ignores, such as compiled ones, declare build"


@dataclass
class ImplementationComparison:
    method: Method  # HEAD's, which gives both sides their inputs and judges both
    head: Implementation
    base: Implementation | None  # None if BASE does not declare it
    sides: Sides
    settings: Json
    cores: Sequence[int]
    findings: Findings
    progress: Progress

    def entry(self) -> Json:
        started = time.monotonic()
        self._entry: Json = {"accuracy": str(self.head.accuracy), "declaration": jsonable(self.head.to_json())}
        self._entry |= {"laws": [], "timings": []}
        for kind, summary in retreats(self.method, self.base, self.head) if self.base else ():
            self.findings.change(kind, summary)
        with ExitStack() as self._workers:
            try:
                self._compare()
            except UsageError as error:  # such as a target that loads only now and then
                self.findings.give_up("error", str(error))
        return self._entry | self.findings.to_json() | {"seconds": time.monotonic() - started}

    def _compare(self) -> None:
        findings = self.findings
        self.progress("loading", 0.0)
        base, base_problem = self._started(self.base or self._lent_declaration(), on_head=False)
        if base and not self.base and (failure := _failure_on_plain_input(base)):
            base, base_problem = None, failure  # such as an option that only HEAD knows
        head, head_problem = self._started(self.head, on_head=True)
        if head is None:
            self._note_absence(head_problem, base is not None)
            return
        if not self._proven(head) or (base and not self._proven(base)):
            return
        # The check is held to no cores, so that a race between threads has its chance.
        self._entry["laws"] = compare_laws(base, head, self.settings["seed"], findings, part_of(self.progress, 0, 0.5))
        if head.running and not self._proven(head):
            return
        if base is None and self.base:
            findings.give_up("unchecked", f"its laws were checked, but BASE does not run: {base_problem}")
        elif base is None:
            findings.notes.append(f"It is new, so only its laws were checked. On BASE: {base_problem}")
        elif any(change["status"] == "failed" and not change["acceptable"] for change in findings.changes):
            findings.notes.append("It was not timed, since it is wrong")
        elif inputs := _inputs(self.method, head):
            base.stop()
            head.stop()
            self._time(self._pinned(base), self._pinned(head), inputs)
        else:
            findings.notes.append("Its method has no workloads, so it was not timed")

    def _lent_declaration(self) -> Implementation:
        base, head = self.sides.base, self.sides.head
        root = Path(self.head.root)
        moved = base.tree / root.relative_to(head.tree) if root.is_relative_to(head.tree) else root
        return replace(self.head, root=str(moved))

    def _started(self, implementation: Implementation, on_head: bool) -> tuple[Candidate | None, str]:
        """Return a side's live candidate, or else why there is none."""
        side = self.sides.head if on_head else self.sides.base
        if side.revision is None:
            return None, side.problem
        if implementation.missing:
            return None, f"it is {implementation.missing}"
        if not (implementation.target or implementation.command):
            return None, "its function cannot be imported by name"
        try:
            candidate = Candidate(self.method, implementation, self.settings["timeout"], revision=side.revision)
            self._workers.enter_context(candidate).start()
        except UsageError as error:
            return None, str(error)
        return candidate, ""

    def _pinned(self, candidate: Candidate) -> Candidate:
        pinned = Candidate(self.method, candidate.implementation, candidate.timeout, self.cores, candidate.revision)
        return self._workers.enter_context(pinned)

    def _note_absence(self, problem: str, base_runs: bool) -> None:
        findings = self.findings
        if self.head.missing and self.base and self.base.device != self.head.device:
            findings.change("device", f"It has moved to {self.head.device}, and cannot run here: {problem}")
            findings.give_up("unchecked", problem)
        elif base_runs or is_lost(self.head.device):
            findings.change("stopped", f"It has stopped running: {problem}", acceptable=False)
        elif self.head.missing:
            findings.give_up("unchecked", problem)
        elif self.base is None:
            findings.give_up("error", f"it does not run: {problem}\n{BUILD_ADVICE}")
        else:
            findings.shared("stopped", f"It runs on neither side: {problem}\n{BUILD_ADVICE}")
            findings.give_up("unchecked", "it runs on neither side")

    def _proven(self, candidate: Candidate) -> bool:
        assert candidate.revision
        side = "HEAD" if candidate.revision is self.sides.head.revision else "BASE"
        command = candidate.implementation.command
        proof = candidate.start().ask("call", candidate.revision.proof, command, seconds=PROOF_SECONDS)
        return self.findings.proven(side, proof, bool(command))

    def _time(self, base: Candidate, head: Candidate, inputs: dict[str, Args]) -> None:
        findings, progress = self.findings, part_of(self.progress, 0.5, 0.5)
        timed = duels(base, head, inputs, self.settings, progress, lambda: self._proven(base) and self._proven(head))
        rows = self._entry["timings"] = [duel.row() for duel in timed]
        for duel in timed:
            self._note_wrong_answers(duel)
        if slower := [row for row in rows if row["status"] == "slower"]:
            findings.change("slower", f"It is slower: {'; '.join(map(_slowdown, slower))}")
        if grown := [duel for duel in timed if duel.error_grew and (duel.base.wrong or not duel.head.wrong)]:
            findings.change("error", f"Its error is larger: {'; '.join(map(_growth, grown))}", also="accuracy")
        statuses = {row["status"] for row in rows}
        if statuses == {"not timed"}:
            findings.give_up("unchecked", f"no input could be timed: {rows[0]['reason']}")
        elif "undecided" in statuses and not slower:
            findings.give_up("undecided", "the machine is too noisy, or the change too near the threshold, to decide")

    def _note_wrong_answers(self, duel: Duel) -> None:
        base, head, kind = duel.base, duel.head, f"input/{duel.name}"
        if head.mishap is None and head.wrong and head.broken.name in self.head.waive:
            return
        if not (head.wrong or head.stopped):
            if base.wrong:
                self.findings.notes.append(f"BASE is wrong on {duel.name}, and HEAD is not: {base.wrong}")
        elif not head.wrong:  # it was too slow or too large, or it refused
            if not (base.stopped or head.outside_limits):
                self.findings.change(kind, f"It has stopped answering {duel.name}: {head.stopped}", acceptable=False)
        elif _shared(duel):
            self.findings.shared(kind, f"Both sides are wrong on {duel.name}: {head.wrong}")
        else:
            self.findings.change(kind, f"It is newly wrong on {duel.name}: {head.wrong}", acceptable=False)
            note_failure(head, self._entry, duel.name)


def _shared(duel: Duel) -> bool:
    base, head = duel.base, duel.head
    if base.wrong:
        return head.mishap is not None or base.mishap is None
    case = Case(head.broken, head.wrong_on, 0, duel.name, Tag(0))
    return bool(case.args) and base_shares(base.candidate, head.candidate, case, (), search=True)


def _failure_on_plain_input(candidate: Candidate) -> str:
    method = candidate.method
    try:
        candidate(*next(method.inputs[0].draw(np.random.default_rng(0), candidate.domain)))
    except Mishap as mishap:
        return f"it {mishap.summary}"
    except OutsideLimitsError:
        pass
    return ""


def _inputs(method: Method, head: Candidate) -> dict[str, Args]:
    """Return the workloads, cut down to the size that the implementation claims to handle."""
    limits = head.domain.bounds(f"{method.item}s")
    sizes = [(n, w, int(np.clip(size, *limits))) for n, w in method.workloads.items() for size in w.sizes]
    return {f"{name}-{size}": workload.build(size) for name, workload, size in sizes}


def _slowdown(row: Json) -> str:
    return f"by {row['ratio'] - 1:.1%} on {row['input']}"


def _growth(duel: Duel) -> str:
    base, head = duel.errors.mean(axis=0)
    return f"from {base:.3g} to {head:.3g} on {duel.name}"

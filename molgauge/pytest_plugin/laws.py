"""An item for each law of an implementation."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import pytest

from molgauge.declare import generic
from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.law import Law
from molgauge.declare.method import Method
from molgauge.declare.record import Json
from molgauge.engine.check import shortfall
from molgauge.engine.records import settled
from molgauge.pytest_plugin.nodes import Item, Subject, node_names
from molgauge.pytest_plugin.sitting import Outcome, Sitting
from molgauge.report.checks import diagnosis_lines, law_note
from molgauge.report.failure import replay_command

UNCHECKABLE = "what keeps it from being checked"  # a topic that is no item's own


class MethodImplementations(pytest.Collector):
    def __init__(self, *, method: Method, implementations: Sequence[Implementation], **node: Any) -> None:
        super().__init__(**node)
        self.method, self.implementations = method, implementations
        seed, timeout, thorough = (self.config.getoption(f"molgauge_{key}") for key in ("seed", "timeout", "thorough"))
        self.settings = settled(seed or 0, timeout) | {"thorough": thorough}

    def collect(self) -> Iterator[pytest.Collector]:
        for name, each in zip(
            node_names(each.name for each in self.implementations), self.implementations, strict=True
        ):
            yield ImplementationLaws.from_parent(
                self, name=name, method=self.method, implementation=each, settings=self.settings
            )


class ImplementationLaws(Subject):
    def __init__(self, *, method: Method, implementation: Implementation, settings: Json, **node: Any) -> None:
        super().__init__(**node)
        self.method, self.implementation, self.settings = method, implementation, settings
        self.laws = [law for law in method.all_laws.values() if law not in generic.GUARDS]

    def collect(self) -> Iterator[pytest.Item]:
        laws = [*self.laws, *generic.GUARDS]  # the guards come last, since they watch the calls of all the others
        for name, law in zip(node_names(law.name for law in laws), laws, strict=True):
            yield (GuardItem if law in generic.GUARDS else LawItem).from_parent(self, name=name, topic=law.name)

    @cached_property
    def sitting(self) -> Sitting:
        return Sitting(self.method, self.implementation, self.settings, self.selected, self.ledger)

    def teardown(self) -> None:
        if sitting := vars(self).pop("sitting", None):
            sitting.close()


class LawItem(Item):
    parent: ImplementationLaws

    def judge(self) -> None:
        subject = self.parent
        if missing := subject.implementation.missing:
            self.skip(missing)
        try:
            self.examine(subject.method.all_laws[self.topic])
        except UsageError as error:
            self.answer_for({UNCHECKABLE: str(error)})
            self.skip(f"it cannot be checked, for the reason that {self.reporter_of(UNCHECKABLE)} fails with")

    def examine(self, law: Law) -> None:
        outcome = self.parent.sitting.outcome(law)
        self.answer_for(self.texts([outcome]))
        row = outcome["row"]
        if row["status"] != "held":
            self.skip(f"{law.name} {row['status']}: {law_note(row)}")
        self.add_report_section("call", "molgauge", "; ".join(filter(None, [f"{row['cases']:,} cases", law_note(row)])))

    def texts(self, outcomes: Sequence[Outcome]) -> dict[str, str]:
        """Return the text of the first failure of each law."""
        rows = {row["law"]: row for outcome in reversed(outcomes) for row in outcome["failed"]}
        others = self.parent.selected - {self.topic}
        return {name: self._text(row) for name, row in rows.items() if name not in others}

    def _text(self, row: Json) -> str:
        subject, failure, text = self.parent, row["failure"], row["text"]
        if "file" in failure:
            text = text.replace(replay_command(failure), subject.from_here(replay_command(failure)))
        hints = diagnosis_lines(subject.sitting.diagnosis()) if failure["manner"] == "wrong" else []
        return "\n".join([text, *hints, f"Seed {subject.settings['seed']}."])


class GuardItem(LawItem):
    """A guard has no inputs of its own. It judges the calls of every law, and runs those that no item has run."""

    def examine(self, law: Law) -> None:
        subject, outcomes = self.parent, []
        waiver = subject.implementation.waive.get(law.name)
        # Even when waived, `answers` must say if the waivers leave nothing to check.
        for other in subject.laws if law is generic.answers or not waiver else ():
            outcomes.append(subject.sitting.outcome(other))
            if any(row["law"] == law.name for row in outcomes[-1]["failed"]):
                break
        self.answer_for(self.texts(outcomes))
        cases = {outcome["row"]["law"]: outcome["row"]["cases"] for outcome in outcomes}
        sound = not any(outcome["failed"] or outcome["row"]["status"] == "failed" for outcome in outcomes)
        if law is generic.answers and sound and (reason := shortfall(subject.method, cases, outcomes[-1]["stopped"])):
            self.answer_for({self.topic: reason})
        if waiver:
            self.skip(f"{law.name} waived: {waiver}")
        if not any(count for name, count in cases.items() if name != generic.rejects_invalid.name):
            self.skip(f"{law.name} not run: no valid input got a usable answer")

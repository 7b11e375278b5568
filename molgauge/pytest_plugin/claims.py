"""An item for each claim of a study, and one for the study's running at all."""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import pytest

from molgauge.declare.blame import described
from molgauge.declare.errors import UsageError
from molgauge.declare.project import Entry
from molgauge.declare.record import Json
from molgauge.engine import verdicts
from molgauge.engine.loading_studies import load_study
from molgauge.pytest_plugin.nodes import Item, Subject, node_names
from molgauge.report.studies import claim_line
from molgauge.report.text import printable
from molgauge.study_api import reproduce

RUNS = "runs"


class StudyClaims(Subject):
    def __init__(self, *, label: str, target: str, entry: Entry | None, **node: Any) -> None:
        super().__init__(**node)
        self.label = label
        with entry.blamed() if entry else nullcontext():
            try:
                self.claims = load_study(target, str(self.path.parent)).claims
            except UsageError:
                raise
            except (Exception, SystemExit) as error:
                raise UsageError(f"importing {target} raised {described(error)}") from None

    def collect(self) -> Iterator[pytest.Item]:
        _, *names = node_names([RUNS, *(claim.text.lower() for claim in self.claims)])
        yield ClaimItem.from_parent(self, name=RUNS, topic=RUNS)
        for place, name in enumerate(names):
            yield ClaimItem.from_parent(self, name=name, topic=str(place))

    def results(self) -> Json:
        """Return the study's entry in a record, and the command that repeats it."""

        def run() -> Json:
            scale, seed = self.config.getoption("molgauge_scale"), self.config.getoption("molgauge_seed")
            try:
                record = reproduce(self.label, scale=scale, seed=seed)
            except UsageError as error:
                return {"status": "broken", "reason": str(error), "claims": []}
            repeat = f"\nRepeat it: {self.from_here(record.settings['command'])}"
            return record.studies[0] | {"reason": record.studies[0]["reason"] + repeat}

        return self.ledger.once("results", run)


class ClaimItem(Item):
    parent: StudyClaims

    def judge(self) -> None:
        study = self.parent.results()
        if study["status"] != "done":
            self.answer_for({RUNS: f"BROKEN. {study['reason']}"})
            if not study.get("broken_parts"):
                self.skip("the study broke")
        claims = study["claims"] if self.topic == RUNS else [study["claims"][int(self.topic)]]
        if all(claim["verdict"] == verdicts.NOT_TESTABLE for claim in claims):
            self.skip(f"{self.name} is not testable: {claims[0]['reason']}")
        if self.topic != RUNS and claims[0]["verdict"] not in (verdicts.REPRODUCED, verdicts.SUPPORTED):
            # A miss is a finding about the paper, and no fault of the project. --runxfail lets this call return.
            pytest.xfail(text := printable(claim_line(claims[0])))
            pytest.fail(text, pytrace=False)

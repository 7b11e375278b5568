"""Compares one study at its quick scale: whether it runs, its claims, and each cell of its error tables."""

import time
from dataclasses import dataclass

from molgauge.declare.record import Json
from molgauge.engine import verdicts
from molgauge.engine.compare.entries import Findings
from molgauge.engine.compare.pairing import ERROR_GROWTH
from molgauge.engine.compare.sides import Side, Sides
from molgauge.engine.error_cells import error_cells, error_tables
from molgauge.engine.records import Progress, part_of
from molgauge.engine.revisions.isolation import Proof
from molgauge.engine.studies import reproduce

# A study that varies fails only if each of HEAD's runs is worse than each of BASE's: 1 time in 924, by chance.
MOST_RUNS = 6
CALLS_FOR_STUDY = 20  # times the limit for one call
ROUND_OFF = 1e-12
HOLDING = (verdicts.REPRODUCED, verdicts.SUPPORTED)
MOST_NAMED = 6

Cell = tuple[str, str, str]


@dataclass
class StudyComparison:
    name: str
    sides: Sides
    settings: Json
    findings: Findings
    progress: Progress

    def entry(self) -> Json:
        started, self._cells = time.monotonic(), list[Json]()
        self._bases, self._heads = list[Json](), list[Json]()
        self._run_both()
        if self._both_ran():
            self._compare()
        return self.findings.to_json() | {"cells": self._cells, "seconds": time.monotonic() - started}

    def _run_both(self) -> None:
        for share, side, runs in (0.0, self.sides.base, self._bases), (0.5, self.sides.head, self._heads):
            runs.append(self._run(side, part_of(self.progress, share, 0.5, f"run {len(runs) + 1} of ")))

    def _run(self, side: Side, progress: Progress) -> Json:
        if side.revision is None:
            return {"status": "broken", "reason": side.problem}
        target = (self.sides.head.survey.studies | side.survey.studies)[self.name]
        settings = {"scale": "quick", "seed": None, "data": self.settings["data"], "command": "molgauge compare"}
        settings["timeout"] = CALLS_FOR_STUDY * self.settings["timeout"]
        checkpoints = side.folder / "checkpoints"
        return reproduce({self.name: target}, settings, checkpoints, progress, {}, side.revision).studies[0]

    def _both_ran(self) -> bool:
        (base,), (head,), findings = self._bases, self._heads, self.findings
        declared, sides = self.name in self.sides.base.survey.studies, {"BASE": base, "HEAD": head}
        ran = {side: study for side, study in sides.items() if study["status"] == "done"}
        if not all(findings.proven(side, Proof(**study["proof"])) for side, study in ran.items()):
            return False
        if "HEAD" not in ran and ("BASE" in ran or not declared):
            findings.change("stopped", f"It does not run: {head['reason']}", acceptable=False)
        elif "HEAD" not in ran:
            findings.shared("stopped", f"It runs on neither side: {head['reason']}")
            findings.give_up("unchecked", "it runs on neither side")
        elif "BASE" not in ran and declared:
            findings.give_up("unchecked", f"it runs, but BASE does not: {base['reason']}")
        elif "BASE" not in ran:
            findings.notes.append("It is new, so it was only run")
        return len(ran) == 2

    def _compare(self) -> None:
        base, head, findings = self._bases[0], self._heads[0], self.findings
        while (self._grown_errors() or self._lost_claims()) and len(self._heads) < MOST_RUNS and not self._repeats():
            self._run_both()
        before, after = self._errors(base), self._errors(head)
        grown = self._grown_errors()
        for cell in before | after:
            named = dict(zip(("table", "row", "column"), cell, strict=True))
            self._cells.append(named | {"base": before.get(cell), "head": after.get(cell), "worse": cell in grown})
        if grown:
            lines = [f"{', '.join(cell[1:])} from {before[cell]:.4g} to {after[cell]:.4g}" for cell in grown]
            findings.change("errors", f"Its errors are larger: {_listed(lines)}")
        if lost := self._lost_claims():
            findings.change("claims", f"Claims no longer hold: {_listed(lost)}")
        terms = {claim["claim"]: (claim["published"], claim["agreement"]) for claim in head["claims"]}
        altered = [c["claim"] for c in base["claims"] if terms.get(c["claim"]) != (c["published"], c["agreement"])]
        gone = [", ".join(cell) for cell in before if cell not in after]
        unwatched = [f"the table {name}" for name in error_tables(base) if name not in error_tables(head)]
        if altered or gone or unwatched:
            findings.change("terms", f"These are gone, or judged otherwise: {_listed([*altered, *gone, *unwatched])}")
        if not (before or any(claim["measured"] is not None for claim in head["claims"])):
            findings.give_up("unchecked", f"no claim can be tested here. {head['claims'][0]['reason']}")

    def _errors(self, study: Json) -> dict[Cell, float]:
        return error_cells(study, also=[*error_tables(self._bases[0]), *error_tables(self._heads[0])])

    def _grown_errors(self) -> list[Cell]:
        bases, heads = list(map(self._errors, self._bases)), list(map(self._errors, self._heads))
        return [
            cell
            for cell in bases[0]
            if all(cell in base and cell in head and _worse(base[cell], head[cell]) for base in bases for head in heads)
        ]

    def _lost_claims(self) -> list[str]:
        always, ever = set.intersection(*map(_holding, self._bases)), set.union(*map(_holding, self._heads))
        lost = [claim for claim in self._heads[0]["claims"] if claim["claim"] in always - ever]
        return [f"{claim['claim']} ({claim['verdict']})" for claim in lost]

    def _repeats(self) -> bool:
        """Whether each side has given the same numbers twice, so that more runs would tell nothing."""
        return all(len(runs) > 1 and len({repr(_numbers(r)) for r in runs}) == 1 for runs in (self._bases, self._heads))


def _worse(base: float, head: float) -> bool:
    return base == base and not abs(head) <= ERROR_GROWTH * abs(base) + ROUND_OFF  # a new NaN is worse


def _holding(study: Json) -> set[str]:
    return {claim["claim"] for claim in study["claims"] if claim["verdict"] in HOLDING}


def _numbers(study: Json) -> object:
    return error_cells(study), [claim["measured"] for claim in study["claims"]]


def _listed(items: list[str]) -> str:
    return "; ".join(items[:MOST_NAMED]) + f"; and {len(items) - MOST_NAMED} more" * (len(items) > MOST_NAMED)

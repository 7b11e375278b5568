"""How one implementation fared on people's own files, and what that adds to its entry in a check's record."""

import math
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np

from molgauge.declare import generic, routines
from molgauge.declare.arguments import Args
from molgauge.declare.errors import OutsideLimitsError, UsageError
from molgauge.declare.inputs import Tag
from molgauge.declare.record import Json
from molgauge.engine import failures
from molgauge.engine.auditing import audits
from molgauge.engine.candidate import Candidate, Request
from molgauge.engine.cases import Case, RefusedError, Violation, attempt, rehearse
from molgauge.engine.check import Explainer, law_row
from molgauge.engine.examination import Tally
from molgauge.engine.reading import MOST_LISTED, read_input
from molgauge.engine.recipes import Recipe
from molgauge.engine.stand_in import StandIn
from molgauge.engine.worker import Mishap

NAMED = 10  # of the worst files, those in which the value is named, which takes reading them again
NOT_ASKED = "only the files were checked"


class Account:
    """It stays the same size however many the files are."""

    def __init__(self, stand_in: StandIn, entry: Json) -> None:
        self.stand_in, self.entry, self._method = stand_in, entry, stand_in.method
        self.counts: Counter[str] = Counter()
        self._left_out: Counter[str] = Counter()  # by reason
        self._values, self._error_sum, self._unanswered = 0, 0.0, 0
        self._worst: list[Json] = []
        self._smallest: dict[str, Json] = {}  # the failing file with the fewest items, by law

    def add(self, finding: Json) -> None:
        self.counts[finding["status"]] += 1
        self._values += finding.get("values", 0)
        self._error_sum += finding.get("error_sum", 0.0)
        if finding["status"] == "left out":
            self._left_out[finding["reason"]] += 1
        if law := finding.get("law"):
            self._smallest[law] = min(self._smallest.get(law, finding), finding, key=lambda each: each["size"])
            self._unanswered += finding["manner"] != "wrong"
        if law or "error" in finding:
            self._worst.append(finding)
            if len(self._worst) > 2 * MOST_LISTED:
                self._trim()

    def settle(self, candidate: Candidate) -> None:
        """Write the outcome into the entry, with a failure that can be replayed for each law that a file broke."""
        entry, counts, laws = self.entry, self.counts, audits(self._method, candidate.implementation)
        if entry["verdict"] == "error":
            return
        self._trim()
        mean_error = self._error_sum / self._values if self._values else None
        pooled = generic.agreement in laws and mean_error is not None
        entry["files"] = {
            "laws": [law.name for law in laws],
            **{status: counts[status] for status in ("held", "failed", "refused")},
            "left_out": dict(self._left_out),
            "mean_error": mean_error,
            "objection": candidate.judge.pooled(mean_error or 0.0, self._values) if pooled else "",
            "worst": [self._described(finding, place < NAMED) for place, finding in enumerate(self._worst)],
        }
        called = counts["held"] + counts["failed"]
        cases = {law.name: called for law in generic.GUARDS} | {law.name: called - self._unanswered for law in laws}
        rows, explainer = {row["law"]: row for row in entry["laws"]}, Explainer(candidate, entry["decides"])
        for name, law in self._method.all_laws.items():
            row, tally = rows.get(name), Tally(cases.get(name, 0))
            tally.cases += row["cases"] if row else 0
            if name in self._smallest and not (row and row["failure"]):
                failure = self._failure(candidate, explainer, self._smallest[name])
                rows[name] = law_row(law, candidate.implementation, tally, failure)
            elif row and (row["status"] != "not run" or not tally.cases):
                row["cases"] = tally.cases
            else:
                tally.not_run = "" if tally.cases else "no file got an answer" if name in cases else NOT_ASKED
                rows[name] = law_row(law, candidate.implementation, tally, None)
        entry["laws"] = list(rows.values())
        if counts["failed"] or entry["files"]["objection"]:
            entry["verdict"] = "failed"
        elif entry["verdict"] == "passed" and not (called and laws):
            why = next(iter(self._left_out), "refused") if laws else "no law is left that judges one answer"
            entry |= {"verdict": "unchecked", "reason": f"no file could be checked ({why})"}

    def _trim(self) -> None:
        """Failures come first, and of those, the ones with no answer at all."""
        self._worst.sort(key=lambda each: (each["status"] != "failed", -each.get("error", math.inf)))
        del self._worst[MOST_LISTED:]

    def _described(self, finding: Json, is_named: bool) -> Json:
        keys = "file", "size", "status", "law", "reason", "index", "expected", "actual", "error"
        item = ""
        if is_named and "index" in finding:
            with suppress(ValueError, OSError):  # the file may have gone since
                item = self._item(Path(finding["file"]), finding["index"])
        return {key: finding.get(key) for key in keys} | {"item": item}

    def _item(self, path: Path, index: int) -> str:
        method = self._method
        assert method.files
        if method.files.label:
            return str(method.files.label(path, index))
        args = method.conformed(method.files.arguments(path))
        shape = method.shape(*args)
        place = ", ".join(str(axis) for axis in np.unravel_index(index, shape)) if shape else ""
        return method.label(index, *args) or (f"{method.item} {place}" if len(shape) == 1 else place)

    def _failure(self, candidate: Candidate, explainer: Explainer, finding: Json) -> Json:
        law, manner = self._method.all_laws[finding["law"]], finding["manner"]
        case = Case(law, self._arguments(finding["file"]), 0, finding["file"], Tag(0))
        summary, prelude = finding["reason"].removeprefix("it "), tuple[Request, ...]()
        if is_repeated := manner not in ("hang", "memory"):  # which are too dear to see again
            for earlier in "", *filter(None, [finding["after"]]):
                with suppress(RefusedError, OutsideLimitsError):
                    candidate.stop()
                    prelude = (Request(routines.plain, (self._arguments(earlier),)),) if earlier else ()
                    rehearse(candidate, prelude)
                    if (violation := attempt(candidate, case)) and violation.case.law is law:
                        return explainer(violation)
        if manner == "wrong":
            summary = f"was wrong during the sweep, though not when tried again: {finding['reason']}"
        violation = Violation(case, Mishap(manner, summary, finding.get("detail", "")), prelude)
        return failures.describe(self._method, Recipe(violation, prelude, intermittent=is_repeated))

    def _arguments(self, name: str) -> Args:
        try:
            return read_input(self._method, name)[0]
        except (ValueError, OSError) as error:
            raise UsageError(f"{name} has changed since it was checked: {error}") from None

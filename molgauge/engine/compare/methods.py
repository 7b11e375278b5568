"""Compares a method itself. HEAD's judges both sides, so whatever weakens it could let anything through."""

from contextlib import suppress

from molgauge.declare import generic
from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.method import Method
from molgauge.declare.record import Json
from molgauge.engine.candidate import Candidate
from molgauge.engine.compare.entries import Findings
from molgauge.engine.compare.sides import Sides
from molgauge.engine.examination import Examination
from molgauge.engine.revisions.survey import REFERENCE_OF


def note_lost_parts(name: str, sides: Sides, findings: Findings) -> None:
    now = sides.head.survey.parts[name]
    for part in sides.base.survey.parts[name]:
        if part not in now:
            findings.change(part, f"The method no longer has {part}")


def note_changed_reference(method: Method, sides: Sides, settings: Json, findings: Findings) -> None:
    """Check BASE's reference against HEAD's, as if it were an implementation."""
    if method.answer != "unique" or sides.base.revision is None:
        return
    old = Implementation("BASE's reference", REFERENCE_OF, options={"method": method.name})
    with suppress(UsageError), Candidate(method, old, settings["timeout"], revision=sides.base.revision) as candidate:
        # A crash on one of HEAD's new inputs says nothing of what the right answer is.
        found = Examination(candidate, settings["seed"]).violations_under(generic.agreement)
        if differs := next((violation for violation in found if violation.manner == "wrong"), None):
            findings.change("reference", f"Its reference gives other answers than BASE's, on {differs.case.kind}")

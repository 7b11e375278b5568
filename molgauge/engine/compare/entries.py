"""What a comparison says of one implementation or study: the changes that it found, and the verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from molgauge.declare.record import Json
from molgauge.engine.revisions.isolation import Proof


@dataclass
class Findings:
    name: str
    accepted: Mapping[str, str]  # the name of a change → why it is let through
    changes: list[Json] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    proof: Json = field(default_factory=dict)
    verdict: str = "passed"  # if no change fails: passed, undecided, unchecked or error
    reason: str = ""

    def change(self, kind: str, summary: str, acceptable: bool = True, also: str = "") -> None:
        """Note a change for the worse. It fails unless it, or the change of the kind `also`, is accepted by name."""
        names = [f"{self.name}/{each}" for each in (kind, also) if each and acceptable]
        why = next((self.accepted[name] for name in names if name in self.accepted), None)
        self._add(kind, summary, "failed" if why is None else "accepted", acceptable, why or "")

    def shared(self, kind: str, summary: str) -> None:
        """Note a failure that BASE has too."""
        self._add(kind, summary, "shared", False, "")

    def give_up(self, verdict: str, reason: str) -> None:
        self.verdict, self.reason = verdict, reason

    def proven(self, side: str, proof: Proof, is_command: bool = False) -> bool:
        """Keep the files that a side ran, and give up unless all of them are from its own revision."""
        self.proof[side.lower()] = self.proof.get(side.lower(), {}) | proof.own
        if proof.strays:
            advice = "Load it by a path relative to the code, and declare build if it has to be compiled"
            self.give_up("error", f"{side} ran {', '.join(proof.strays[:3])}, which is not from its revision. {advice}")
        elif not (proof.own or is_command):  # a command such as `python -m name` need name no file
            self.give_up("unchecked", f"none of the code that {side} ran is in this repository")
        return bool(proof.own or is_command) and not proof.strays

    @property
    def failed(self) -> bool:
        return any(change["status"] == "failed" for change in self.changes)

    def to_json(self) -> Json:
        return {
            "name": self.name,
            "verdict": "failed" if self.failed else self.verdict,
            "reason": self.reason,
            "changes": self.changes,
            "notes": self.notes,
            "proof": self.proof,
        }

    def _add(self, kind: str, summary: str, status: str, acceptable: bool, why: str) -> None:
        change = {"name": f"{self.name}/{kind}", "summary": summary, "status": status}
        self.changes.append(change | {"acceptable": acceptable, "reason": why})

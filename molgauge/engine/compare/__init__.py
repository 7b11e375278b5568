"""`compare`: two revisions of a project in, a record of what got worse out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from molgauge.declare.devices import DEVICES
from molgauge.declare.errors import UsageError, unknown
from molgauge.declare.method import Method
from molgauge.declare.record import Json, Record, jsonable
from molgauge.declare.registry import Registry
from molgauge.engine import failures
from molgauge.engine.bench import idlest_cores
from molgauge.engine.compare.entries import Findings
from molgauge.engine.compare.implementations import ImplementationComparison
from molgauge.engine.compare.methods import note_changed_reference, note_lost_parts
from molgauge.engine.compare.sides import Sides, both_sides
from molgauge.engine.compare.studies import StudyComparison
from molgauge.engine.records import Progress, described, new_record, part_of, provenance

STUDY = "study"  # stands where an implementation has its method
Subject = tuple[str, str]  # a method and one of its implementations, or STUDY and a study


def compare(
    methods: Iterable[Method], base: str, head: str | None, settings: Json, failures_folder: Path, progress: Progress
) -> Record:
    progress("copying and building both revisions", 0.0)
    cores = idlest_cores(settings["threads"])
    with both_sides(Path.cwd(), base, head) as sides:
        if sides.head.revision is None:
            findings = Findings("build", {})
            findings.change("stopped", f"It has stopped building: {sides.head.problem}", acceptable=False)
            entries = [findings.to_json()]
        else:
            with sides.head.revision.importable():
                registry = Registry(methods, sides.head.revision.project)
                entries = _Comparison(registry, sides, settings, cores, failures_folder).entries(progress)
        settings = settings | {"base": sides.base.about, "head": sides.head.about}
        settings["notes"] = [f"In BASE, {sides.base.problem}"] * bool(sides.base.problem)
        if changed := sides.unbuilt_changes:
            settings["notes"].append(f"{changed[0]} has changed, and no build is declared, so nothing compiled it")
        settings, entries = sides.in_users_terms([settings, jsonable(entries)])
    studies = [entry for entry in entries if entry["name"].startswith(f"{STUDY}/")]
    others = [entry for entry in entries if entry not in studies]
    return Record("compare", {}, settings, others, provenance(["numpy", "scipy", "numba"]), studies)


@dataclass(frozen=True)
class _Comparison:
    registry: Registry
    sides: Sides
    settings: Json
    cores: Sequence[int]
    failures_folder: Path

    def entries(self, progress: Progress) -> list[Json]:
        subjects, entries = self._chosen(), []
        self.settings["compared"] = len(subjects)
        for position, subject in enumerate(subjects):
            report = part_of(progress, position / len(subjects), 1 / len(subjects), f"{'/'.join(subject)}: ")
            entries.append(self._required(subject, self._entry(subject, report)))
        methods = map(self._method_entry, dict.fromkeys(method for method, _ in subjects))
        return [*(entry for entry in methods if entry["changes"]), *entries]

    def _chosen(self) -> list[Subject]:
        surveys = self.sides.head.survey, self.sides.base.survey
        implementations = [subject for survey in surveys for subject in survey.implementations]
        subjects = list(dict.fromkeys([*implementations, *((STUDY, name) for s in surveys for name in s.studies)]))
        if not subjects:
            raise UsageError(
                "nothing was measured: neither revision declares anything. molgauge init METHOD starts one"
            )
        for option in "only", "require":
            choices = dict.fromkeys(name for subject in subjects for name in self._names(subject))
            for name in self.settings[option]:
                if name not in choices and name not in DEVICES:
                    raise unknown(f"name for {option}", name, choices)
                if name not in choices:
                    raise UsageError(f"nothing is declared with device = {name!r}, so {option} cannot name it")
        asked = {*self.settings["only"], *self.settings["require"]}
        return [subject for subject in subjects if not self.settings["only"] or asked & self._names(subject).keys()]

    def _names(self, subject: Subject) -> dict[str, None]:
        """Return what a subject answers to: its whole name, either part of that, or its device if not the CPU."""
        declared = (self.sides.base.survey.implementations | self.sides.head.survey.implementations).get(subject)
        device = [declared.device] if declared and declared.device != "cpu" else []
        return dict.fromkeys(["/".join(subject), *subject, *device])

    def _entry(self, subject: Subject, progress: Progress) -> Json:
        (method_name, name), base, head = subject, self.sides.base.survey, self.sides.head.survey
        findings = Findings("/".join(subject), self._accepted())
        if method_name == STUDY and name in head.studies:
            return StudyComparison(name, self.sides, self.settings, findings, progress).entry()
        if subject not in head.implementations:
            findings.change("removed", "BASE declares it, and HEAD does not")
            findings.give_up("unchecked", "")
            return findings.to_json()
        try:
            method = self.registry.method(method_name)
        except UsageError as error:
            findings.give_up("error", f"this molgauge cannot judge it: {error}")
            return findings.to_json()
        new, old = head.implementations[subject], base.implementations.get(subject)
        comparison = ImplementationComparison(
            method, new, old, self.sides, self.settings, self.cores, findings, progress
        )
        entry = self.sides.in_users_terms(jsonable(comparison.entry()))
        if any(row["failure"] for row in entry["laws"]):
            # Saved as a check's would be, so that `replay` runs it on the user's own files.
            checked = {key: entry[key] for key in ("accuracy", "declaration", "laws")}
            checked |= {"name": name, "decides": True, "verdict": "failed", "reason": ""}
            settings = {key: self.settings[key] for key in ("seed", "timeout")}
            failures.save_each(new_record("check", method, settings, [checked]), self.failures_folder)
        return entry | {"method": described(method)}

    def _required(self, subject: Subject, entry: Json) -> Json:
        if (
            entry["verdict"] != "unchecked"
            or not entry["reason"]
            or not self._names(subject).keys() & self.settings["require"]
        ):
            return entry
        findings = Findings(entry["name"], {}, entry["changes"], entry["notes"], entry["proof"])
        findings.change("required", f"It is required, and was not compared: {entry['reason']}", acceptable=False)
        return entry | findings.to_json()

    def _method_entry(self, name: str) -> Json:
        findings, sides = Findings(name, self._accepted(), verdict="unchecked"), self.sides
        if name in sides.base.survey.parts and name in sides.head.survey.parts:
            note_lost_parts(name, sides, findings)
            if name in sides.base.project.methods and name in sides.head.project.methods:
                note_changed_reference(self.registry.method(name), sides, self.settings, findings)
        return findings.to_json()

    def _accepted(self) -> dict[str, str]:
        """An entry of `accept` speaks only for the change that adds it, so that it is no standing excuse."""
        old, new = (
            {name: entry.value for name, entry in side.project.accept.items()}
            for side in (self.sides.base, self.sides.head)
        )
        added = {name: reason for name, reason in new.items() if old.get(name) != reason}
        return dict.fromkeys(self.settings["accept"], "") | added

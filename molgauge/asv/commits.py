"""The commit under measurement, and what it has of the things that the working tree declares."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from molgauge.asv.tracked import Failed, Skipped
from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.project import Project
from molgauge.engine.revisions.git import Repository
from molgauge.engine.revisions.isolation import Revision
from molgauge.engine.revisions.preparing import prepared
from molgauge.engine.revisions.survey import Survey, surveyed
from molgauge.engine.worker import Mishap

UNDECLARED = "this commit does not declare it"


@dataclass(frozen=True)
class Commit:
    """With no revision, it is the working tree."""

    revision: Revision | None = None
    survey: Survey = field(default_factory=Survey)

    @classmethod
    def built(cls, repository: Path, commit_hash: str, start: Path, folder: Path) -> Self:
        """Check a commit out in `folder`, for the project around `start`, and build it."""
        project, original = Project.around(start), Repository.around(start).root
        Repository(repository).export(commit_hash, folder / "tree")
        inner = project.root.resolve().relative_to(original)
        revision = prepared(folder / "tree", inner, folder / "environment", original, project)
        try:
            return cls(revision, surveyed(revision))
        except UsageError:  # such as a commit from before there were declarations
            return cls(revision)

    @property
    def declares(self) -> bool:
        """If it does not, the working tree's declarations serve it."""
        return bool(self.survey.implementations or self.survey.studies)

    def implementation(self, method: str, today: Implementation, tracked: bool = True) -> Implementation:
        """Return the commit's own declaration. Only one that is not itself tracked can do without."""
        if own := self.survey.implementations.get((method, today.name)):
            return own
        if self.declares and tracked:
            raise Skipped(UNDECLARED)
        if self.revision is None:
            return today
        stored = Implementation.from_json(today.to_json()) if callable(today.target) else today
        if not (stored.target or stored.command):
            raise Skipped(f"{today.name} is a function that cannot be imported by name, as a commit's code must be")
        target = self._moved(stored.target) if isinstance(stored.target, str) else stored.target
        return replace(stored, target=target, root=self._moved(stored.root))

    def study(self, name: str, today: str) -> str:
        if self.declares and name not in self.survey.studies:
            raise Skipped(UNDECLARED)
        return self.survey.studies.get(name, today)

    def not_loaded(self, error: UsageError) -> Skipped | Failed:
        """A commit is not to blame for lacking code that it never declared."""
        absent = not isinstance(error.__context__, Mishap) or error.__context__.manner == "usage"
        if absent and self.revision and not self.declares:
            return Skipped("this commit does not have it")
        return Failed(str(error))

    def _moved(self, place: str) -> str:
        return str((self.revision and Path(place).is_absolute() and self.revision.counterpart(Path(place))) or place)


def require_no_strays(strays: list[str]) -> None:
    if strays:
        raise Failed(f"it loaded code from outside the commit: {', '.join(strays)}")

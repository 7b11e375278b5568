"""The two revisions of a comparison, each copied out of git, built and asked what it declares."""

import filecmp
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from molgauge.declare.errors import UsageError
from molgauge.declare.project import FILES, Project
from molgauge.declare.record import Json
from molgauge.engine.revisions.building import BuildError, is_compiled_source
from molgauge.engine.revisions.git import Repository, git
from molgauge.engine.revisions.isolation import Revision
from molgauge.engine.revisions.preparing import prepared, project_in
from molgauge.engine.revisions.survey import Survey, surveyed

WORKING_TREE = "the working tree"


@dataclass
class Side:
    about: Json  # the name that it was given by, its commit and that commit's subject
    folder: Path
    project: Project
    revision: Revision | None = None  # None if it does not build
    survey: Survey = field(default_factory=Survey)
    problem: str = ""  # why it does not build, or why its declarations cannot be read

    @property
    def tree(self) -> Path:
        return self.folder / "source"


@dataclass(frozen=True)
class Sides:
    base: Side
    head: Side
    original: Path  # the user's working tree

    @cached_property
    def unbuilt_changes(self) -> list[str]:
        """The sources in compiled languages that differ, if no build has compiled them."""
        if self.head.revision is None or self.head.revision.built or self.head.revision.is_molgauge:
            return []
        tree = self.head.tree
        names = [str(file.relative_to(tree)) for file in tree.rglob("*") if is_compiled_source(file)]
        _, changed, new = filecmp.cmpfiles(self.base.tree, tree, names, shallow=False)
        return sorted(changed + new)

    def in_users_terms(self, value: Any) -> Any:
        """Rewrite the paths in a message or a record, since the copies will be gone when it is read."""
        if isinstance(value, dict):
            return {key: self.in_users_terms(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self.in_users_terms, value))
        if isinstance(value, str):
            for side in self.base, self.head:
                value = value.replace(str(side.tree), str(self.original))
        return value


@contextmanager
def both_sides(start: Path, base_name: str, head_name: str | None) -> Iterator[Sides]:
    """Make both ready, for the project around `start`. Without a name, HEAD is the working tree."""
    repository = Repository.around(start)
    commits = repository.commit(base_name), None if head_name is None else repository.commit(head_name)
    here = start.resolve().relative_to(repository.root)
    with tempfile.TemporaryDirectory(prefix="molgauge-", ignore_cleanup_errors=True) as scratch:
        # The folders' names are equally long, since even the size of its environment can shift a process's speed.
        folders = [Path(scratch, name).resolve() for name in ("base", "head")]
        base, head = (
            _exported(repository, name, commit, folder, here)
            for name, commit, folder in zip((base_name, head_name), commits, folders, strict=True)
        )
        sides = Sides(base, head, repository.root)
        base.project = base.project if base.project.declares else _moved_project(sides) or base.project
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda side: _prepare(side, sides), (base, head)))
        try:
            if head.problem and (head.revision or not base.revision):
                raise UsageError(f"in {head.about['name']}, {head.problem}")
            _require_build(sides, repository)
            yield sides
        except UsageError as error:
            raise UsageError(sides.in_users_terms(str(error))) from None


def _exported(repository: Repository, name: str | None, commit: str | None, folder: Path, here: Path) -> Side:
    tree = folder / "source"
    if commit is None:
        repository.export_working_tree(tree)
    else:
        repository.export(commit, tree)
    subject = commit and git(repository.root, "show", "--no-patch", "--no-show-signature", "--format=%s", commit, "--")
    return Side({"name": name or WORKING_TREE, "commit": commit, "subject": subject}, folder, project_in(tree, here))


def _moved_project(sides: Sides) -> Project | None:
    """Find BASE's project in another folder, where HEAD has none."""
    base, head = sides.base.tree, sides.head.tree
    folders = sorted({file.parent.relative_to(base) for name in FILES for file in base.rglob(name)})
    left = [each for each in folders if project_in(base, each).declares and not project_in(head, each).declares]
    if len(left) > 1:
        raise UsageError(f"the project is new here, and may have moved from any of {', '.join(map(str, left))}")
    return project_in(base, left[0]) if left else None


def _prepare(side: Side, sides: Sides) -> None:
    other, newest = sides.base if side is sides.head else sides.head, sides.head.project
    folder = side.project.root.relative_to(side.tree)

    def ready(newest: Project, build: bool = True) -> Revision:
        return prepared(side.tree, folder, side.folder / "environment", sides.original, newest, [other.folder], build)

    try:
        try:
            side.revision = ready(newest)
        except BuildError:
            if side.project.build or not newest.build:
                raise
            side.revision = ready(replace(newest, build=""))  # HEAD's command may need what only HEAD has
        side.survey = surveyed(side.revision)
    except UsageError as error:
        side.problem = str(error)
        if side.revision is None:  # what it declares still counts
            with suppress(UsageError):
                side.survey = surveyed(ready(newest, build=False))


def _require_build(sides: Sides, repository: Repository) -> None:
    """Without its compiled part, code may fall back on Python, and both sides would then measure the wrong thing."""
    if (revision := sides.head.revision) and (changed := sides.unbuilt_changes):
        for library in filter(revision.counterpart, repository.ignored_libraries()):
            raise UsageError(
                f"{changed[0]} has changed, and nothing builds it; {library} is ignored, so neither side has it. "
                'Declare build, or build = "true" if the implementations need none'
            )

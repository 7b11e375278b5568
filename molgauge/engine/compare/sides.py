"""The two revisions of a comparison, each copied out of git, built and asked what it declares."""

import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from molgauge.declare.errors import UsageError
from molgauge.declare.project import Project
from molgauge.declare.record import Json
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
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda side: _prepare(side, sides, here), (base, head)))
        try:
            if head.problem and (head.revision or not base.revision):
                raise UsageError(f"in {head.about['name']}, {head.problem}")
            yield sides
        except UsageError as error:
            raise UsageError(sides.in_users_terms(str(error))) from None


@contextmanager
def importable(revision: Revision) -> Iterator[None]:
    """Let this process import a revision's methods and laws, and leave no trace of them."""
    usual = list(sys.path)
    if not revision.is_molgauge:
        sys.path[:0] = map(str, revision.import_roots)
    try:
        yield
    finally:
        sys.path[:] = usual
        for name, module in list(sys.modules.items()):
            if revision.holds(Path(str(getattr(module, "__dict__", {}).get("__file__")))):
                del sys.modules[name]


def _exported(repository: Repository, name: str | None, commit: str | None, folder: Path, here: Path) -> Side:
    tree = folder / "source"
    if commit is None:
        repository.export_working_tree(tree)
    else:
        repository.export(commit, tree)
    subject = commit and git(repository.root, "show", "--no-patch", "--no-show-signature", "--format=%s", commit, "--")
    return Side({"name": name or WORKING_TREE, "commit": commit, "subject": subject}, folder, project_in(tree, here))


def _prepare(side: Side, sides: Sides, here: Path) -> None:
    other = sides.base if side is sides.head else sides.head
    try:
        environment = side.folder / "environment"
        side.revision = prepared(side.tree, here, environment, sides.original, sides.head.project, [other.folder])
        side.survey = surveyed(side.revision)
    except UsageError as error:
        side.problem = str(error)

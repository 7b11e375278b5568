"""Makes a copy of a repository ready to run: finds its project, builds it, and notes where its rivals are."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlparse

from molgauge.declare.errors import UsageError
from molgauge.declare.project import Project
from molgauge.engine.revisions import building
from molgauge.engine.revisions.git import Repository
from molgauge.engine.revisions.isolation import Revision


def project_in(tree: Path, folder: Path) -> Project:
    """Read the project at or above a relative folder of a copy. One that cannot be read declares nothing."""
    with suppress(UsageError):
        return Project.around(tree / folder)
    return Project(tree / folder)


def prepared(
    tree: Path,
    folder: Path,
    environment: Path,
    original: Path,
    newest: Project,
    others: Sequence[Path] = (),
    build: bool = True,
) -> Revision:
    """Build the project in `tree / folder`, or raise a `BuildError`.

    `original` is the user's working tree. `newest` gives the build command to a revision that has none.
    """
    tree, environment = tree.resolve(), environment.resolve()
    own = project_in(tree, folder)
    project = own.root if own.root.is_dir() else tree
    distributions = {} if newest.is_molgauge else _distributions(tree, project, original)
    command = (own.build or newest.build or building.default_command(project, distributions)) * build
    if command:
        building.build(command, project, environment)
    installed = [copy for copies in distributions.values() for copy in _installed_copies(copies)]
    rivals = [path.resolve() for path in (*others, *Repository(original).other_worktrees())]
    sources = (place for each in (project, *distributions) for place in (each, each / "src") if place.is_dir())
    outermost = [file.parent for file in tree.rglob("__init__.py") if not (file.parents[1] / "__init__.py").exists()]
    return Revision(
        tree=tree,
        project=project,
        environment=environment,
        import_roots=tuple(dict.fromkeys([building.site_packages(environment), *sources])),
        packages={each.name: each for each in sorted(outermost, key=lambda path: len(path.parts), reverse=True)},
        original=original,
        others=(*rivals, *installed),
        is_molgauge=newest.is_molgauge,
        built=bool(command),
    )


def _distributions(tree: Path, project: Path, original: Path) -> dict[Path, list[metadata.Distribution]]:
    """Map the Python packages that the project may run to their installs: the one round it, and any installed one."""
    found: dict[Path, list[metadata.Distribution]] = defaultdict(list)
    for file in tree.rglob("pyproject.toml"):
        if name := building.pyproject(file.parent).get("project", {}).get("name"):
            for distribution in metadata.distributions(name=name):
                found[file.parent].append(distribution)
    for distribution, source in _installed_from(original):
        found[tree / source.relative_to(original)].append(distribution)
    around = [each for each in (project, *project.parents) if each.is_relative_to(tree) and building.is_package(each)]
    found = {folder: [] for folder in around[:1]} | found
    # molgauge's examples are projects inside its own repository.
    return {each: copies for each, copies in found.items() if not project_in(each, Path()).is_molgauge}


def _installed_copies(distributions: Iterable[metadata.Distribution]) -> Iterator[Path]:
    """Yield the packages and modules that these installs hold."""
    for distribution in distributions:
        files = [file for file in distribution.files or () if file.suffix in (".py", ".so") and ".." not in file.parts]
        tops = {_package_of(Path(str(file.locate())), len(file.parts)) for file in files}
        # An editable install lists only its finder, or else the working tree's own files.
        yield from (top for top in tops if "site-packages" in top.parts and "editable" not in top.name)


def _installed_from(original: Path) -> Iterator[tuple[metadata.Distribution, Path]]:
    for distribution in metadata.distributions():
        url = urlparse(json.loads(distribution.read_text("direct_url.json") or "{}").get("url", ""))
        source = Path(unquote(url.path))
        if url.scheme == "file" and source.is_dir() and source.resolve().is_relative_to(original):
            yield distribution, source.resolve()


def _package_of(file: Path, depth: int) -> Path:
    """Return the outermost true package round a file, since a namespace is shared with other projects."""
    folders = reversed(file.parents[: depth - 1])
    return next((folder for folder in folders if (folder / "__init__.py").is_file()), file).resolve()

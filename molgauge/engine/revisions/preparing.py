"""Makes a copy of a repository ready to run: finds its project, builds it, and notes where its rivals are."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlparse

from molgauge.declare.errors import UsageError
from molgauge.declare.project import Project
from molgauge.engine.revisions import building
from molgauge.engine.revisions.isolation import Revision


def project_in(tree: Path, folder: Path) -> Project:
    """Read the project at or above a relative folder of a copy. One that cannot be read declares nothing."""
    with suppress(UsageError):
        return Project.around(tree / folder)
    return Project(tree / folder)


def prepared(
    tree: Path, folder: Path, environment: Path, original: Path, newest: Project, others: Sequence[Path] = ()
) -> Revision:
    """Build the project in `tree / folder`, or raise a `BuildError`.

    `original` is the user's working tree. `newest` gives the build command to a revision that has none.
    """
    tree, environment = tree.resolve(), environment.resolve()
    own = project_in(tree, folder)
    project = own.root if own.root.is_dir() else tree
    if command := own.build or newest.build or building.default_command(project, newest.name):
        building.build(command, project, environment)
    installed = [] if newest.is_molgauge else list(_installed_copies(original, newest.name))
    roots = [building.site_packages(environment), project, project / "src"]
    for copy in installed:
        roots += sorted((file.parents[1] for file in project.glob(f"**/{copy.name}/__init__.py")), key=_depth)[:1]
    rivals = (*(other.resolve() for other in others), *installed)
    return Revision(tree, project, environment, tuple(dict.fromkeys(roots)), original, rivals, newest.is_molgauge)


def _installed_copies(original: Path, name: str) -> Iterator[Path]:
    """Yield the packages and modules that were installed from this project."""
    for distribution in {*_installed_from(original), *(metadata.distributions(name=name) if name else ())}:
        files = [file for file in distribution.files or () if file.suffix in (".py", ".so") and ".." not in file.parts]
        tops = {_package_of(Path(str(file.locate())), len(file.parts)) for file in files}
        # An editable install lists only its finder, or else the working tree's own files.
        yield from (top for top in tops if "site-packages" in top.parts and "editable" not in top.name)


def _installed_from(original: Path) -> Iterator[metadata.Distribution]:
    for distribution in metadata.distributions():
        url = urlparse(json.loads(distribution.read_text("direct_url.json") or "{}").get("url", ""))
        source = Path(unquote(url.path))
        if url.scheme == "file" and source.is_dir() and source.resolve().is_relative_to(original):
            yield distribution


def _package_of(file: Path, depth: int) -> Path:
    """Return the outermost true package round a file, since a namespace is shared with other projects."""
    folders = reversed(file.parents[: depth - 1])
    return next((folder for folder in folders if (folder / "__init__.py").is_file()), file).resolve()


def _depth(path: Path) -> int:
    return len(path.parts)

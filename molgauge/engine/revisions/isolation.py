"""Holds a process to one revision's code, and proves afterwards that it ran no other copy.

The user's own copy can be reached in many ways: an editable install, a plain one, PYTHONPATH, or a path written in the
code. All but the last are turned to the revision here. The proof does not rely on that: it looks at what was loaded.
"""

import contextlib
import hashlib
import importlib.util
import os
import shutil
import site
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import molgauge

# When the revision is molgauge's own, these parts still come from the running copy, which does the measuring.
HARNESS = ("declare", "engine", "report")
SEARCH_PATHS = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


class Proof(NamedTuple):
    own: dict[str, str]  # each file of the revision that was loaded, with its SHA-256
    strays: list[str]  # files that were loaded from another copy of the project


@dataclass(frozen=True)
class Revision:
    tree: Path  # a copy of the repository
    project: Path  # the folder in it that has the declarations
    environment: Path  # where its build installed, if it had one
    import_roots: tuple[Path, ...]  # the first is that environment's site-packages
    packages: Mapping[str, Path]  # every outermost Python package in the tree, by name
    original: Path  # the user's working tree
    others: tuple[Path, ...]  # every other copy: revisions, and installed packages
    is_molgauge: bool
    built: bool

    def enter(self) -> None:
        """From now on, import and run this revision's code in this process and its children."""
        site.addsitedir(str(self.import_roots[0]))
        roots = list(map(str, self.import_roots))
        sys.path[:] = dict.fromkeys([*roots, *self._redirected(sys.path)])
        first = {"PATH": [str(self.environment / "bin")], "PYTHONPATH": roots}
        for name in SEARCH_PATHS:
            usual = self._redirected(list(filter(None, os.environ.get(name, "").split(os.pathsep))))
            if folders := [*first.get(name, ()), *usual]:
                os.environ[name] = os.pathsep.join(folders)
        os.environ["TORCH_EXTENSIONS_DIR"] = str(self.environment / "torch")  # its usual cache goes by name alone
        os.chdir(self.project)
        if self.is_molgauge:
            for part in HARNESS:
                importlib.import_module(f"molgauge.{part}")
            molgauge.__path__[:] = [str(self.project / "molgauge")]
            for name in [name for name in sys.modules if name.startswith("molgauge.") and not self._is_harness(name)]:
                del sys.modules[name]
                vars(molgauge).pop(name.removeprefix("molgauge."), None)
        sys.meta_path.insert(0, _Finder(self))

    @contextlib.contextmanager
    def importable(self) -> Iterator[None]:
        """Let this process import the revision's methods and laws for a while, and leave no trace of them."""
        if self.is_molgauge:
            yield
            return
        usual, finder, hidden = list(sys.path), _Finder(self), self._unloaded(self.is_foreign)
        sys.path[:0] = map(str, self.import_roots)
        sys.meta_path.insert(0, finder)
        try:
            yield
        finally:
            sys.path[:] = usual
            sys.meta_path.remove(finder)
            self._unloaded(self.holds)
            sys.modules.update(hidden)

    def proof(self, command: Sequence[str] = ()) -> Proof:
        """List the modules and compiled libraries that this process has loaded, and the files that a command names."""
        named = [shutil.which(word) or word for word in command]
        found = {*self._module_files().values(), *(Path(os.path.realpath(file)) for file in (*_libraries(), *named))}
        own = {self._name(file): _sha256(file) for file in sorted(found) if self.holds(file) and file.is_file()}
        return Proof(own, [str(file) for file in sorted(found) if self.is_foreign(file) and file.is_file()])

    def holds(self, path: Path) -> bool:
        return path.is_relative_to(self.tree) or path.is_relative_to(self.environment)

    def is_foreign(self, path: Path) -> bool:
        """Whether a path is in another copy of the project."""
        return not self.holds(path) and (self._is_users(path) or self._is_rivals(path))

    def counterpart(self, path: Path) -> Path | None:
        """Return where a path of the user's working tree is in this revision."""
        return self.tree / path.relative_to(self.original) if self._is_users(path) else None

    def _is_users(self, path: Path) -> bool:
        return _is_part_of(path, self.original) and not self.holds(path) and not self._is_rivals(path)

    def _is_rivals(self, path: Path) -> bool:
        # One working tree may lie inside another, and a path belongs to the innermost.
        inside = path.is_relative_to(self.original)
        return any(_is_part_of(path, o) and not (inside and self.original.is_relative_to(o)) for o in self.others)

    def _module_files(self) -> dict[str, Path]:
        modules = {name: each for name, each in list(sys.modules.items()) if isinstance(each, ModuleType)}
        files = {name: vars(each).get("__file__") for name, each in modules.items() if not self._is_harness(name)}
        return {name: Path(os.path.realpath(file)) for name, file in files.items() if isinstance(file, str)}

    def _unloaded(self, fits: Callable[[Path], bool]) -> dict[str, ModuleType]:
        names = [name for name, file in self._module_files().items() if fits(file) and name != "__main__"]
        return {name: sys.modules.pop(name) for name in names}

    def _is_harness(self, module: str) -> bool:
        top, _, rest = module.partition(".")
        return top == "molgauge" and (not self.is_molgauge or rest.partition(".")[0] in ("", *HARNESS))

    def _redirected(self, folders: Sequence[str]) -> Iterator[str]:
        for folder in folders:
            path = Path(os.path.realpath(folder))
            if not self.is_foreign(path):
                yield folder or str(path)
            elif counterpart := self.counterpart(path):
                yield str(counterpart)

    def _name(self, file: Path) -> str:
        homes = (self.tree, self.import_roots[0], self.environment)
        return next(file.relative_to(home).as_posix() for home in homes if file.is_relative_to(home))


class _Finder:
    """Goes before the finders of editable installs, some of which would rebuild the user's tree if they were asked."""

    def __init__(self, revision: Revision) -> None:
        self._revision = revision

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        revision = self._revision
        if name in sys.builtin_module_names or revision._is_harness(name):
            return None
        if path is not None and not any(revision.holds(Path(folder)) for folder in path):
            return None
        for folders in [path] if path else [[str(revision.import_roots[0])], sys.path]:
            spec = PathFinder.find_spec(name, folders)
            if spec and spec.origin and revision.holds(Path(spec.origin)):
                return spec
        if revision.is_molgauge and name.startswith("molgauge."):  # an editable install may be of yet another clone
            raise ModuleNotFoundError(f"{name} is not in this revision", name=name)
        finders = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path) for finder in finders)), None)
        if spec is None or not spec.has_location:
            return spec
        file, package = Path(str(spec.origin)).resolve(), revision.packages.get(name)
        # An install from a wheel or from another clone says nothing of where it came from, but it has the same modules.
        if package and spec.submodule_search_locations and (revision.is_foreign(file) or _alike(package, file.parent)):
            return PathFinder.find_spec(name, [str(package.parent)])
        if not revision.is_foreign(file):
            return spec
        if (counterpart := revision.counterpart(file)) and counterpart.is_file():
            return importlib.util.spec_from_file_location(name, counterpart)
        raise ModuleNotFoundError(f"{name} is not in this revision, only in {file}", name=name)


def _alike(one: Path, other: Path) -> bool:
    first, second = ({file.relative_to(folder) for file in folder.rglob("*.py")} for folder in (one, other))
    return 2 * len(first & second) >= len(first | second)


def _is_part_of(path: Path, folder: Path) -> bool:
    """An environment is often kept inside a working tree, and is no part of the project."""
    if not path.is_relative_to(folder) or "site-packages" in path.relative_to(folder).parts:
        return False
    prefixes = [Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix)]
    return not any(path.is_relative_to(prefix) and not folder.is_relative_to(prefix) for prefix in prefixes)


def _libraries() -> Iterator[str]:
    with contextlib.suppress(OSError):  # only Linux has this list
        for line in os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines():
            _, permissions, *_, file = line.split(maxsplit=5)
            if "x" in permissions and file.startswith("/"):
                yield file


def _sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

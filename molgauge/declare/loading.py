"""Imports what a target names."""

import importlib
import importlib.util
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from molgauge.declare.errors import UsageError, offered, unknown


def load(target: str, root: str) -> Callable[..., Any]:
    found = find(target, root, "function", callable)
    if not callable(found):
        raise UsageError(f"{target} is {type(found).__name__}, not a function")
    return found


def find(target: str, root: str, what: str, fits: Callable[[Any], bool]) -> Any:
    """Import `file.py:name` or `package.module:name`, looking first in the folder `root`.

    For a wrong name, those whose values fit are offered.
    """
    place, _, name = target.rpartition(":")
    if not place or not name:
        raise UsageError(f"a target is FILE.py:NAME or MODULE:NAME, not {target!r}")
    if place.endswith(".py") or "/" in place:
        _search_first(Path(root))
        found: Any = _import_file(Path(root, Path(place).expanduser()))
    else:
        if not place.startswith("molgauge."):
            _search_first(Path(root))
        found = _import_module(place, Path(root))
    for part in name.split("."):
        if not hasattr(found, part):
            names = [key for key, value in vars(found).items() if fits(value) and not key.startswith("_")]
            raise unknown(f"{what} in {place}", part, names)
        found = getattr(found, part)
    return found


def _search_first(folder: Path) -> None:
    if str(folder) not in sys.path[:2]:
        sys.path.insert(0, str(folder))


def _import_module(name: str, root: Path) -> ModuleType:
    if (root / "src").is_dir() and str(root / "src") not in sys.path:
        sys.path.append(str(root / "src"))  # last, since an installed copy may hold compiled parts
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not error.name or not f"{name}.".startswith(f"{error.name}."):  # one that it imports, not the one named
            raise
        package = error.name.rpartition(".")[0]
        folders = getattr(sys.modules[package], "__path__", []) if package else [str(root), str(root / "src")]
        beside = [each.name for each in pkgutil.iter_modules(folders, f"{package}." * bool(package))]
        raise UsageError(f"there is no module {error.name}.{offered(error.name, beside)}") from None


def _import_file(file: Path) -> ModuleType:
    if not file.is_file():
        beside = sorted(each.name for each in file.parent.glob("*.py"))
        raise UsageError(f"there is no file {file}.{offered(file.name, beside)}")
    # A file in a package is imported under its full name, so that its relative imports work.
    top, parts = file.parent, [] if file.stem == "__init__" else [file.stem]
    while (top / "__init__.py").is_file():
        top, parts = top.parent, [top.name, *parts]
    _search_first(top)
    name = ".".join(parts)
    if top != file.parent and not any("." in part for part in parts):
        return importlib.import_module(name)
    if name in sys.modules:
        if getattr(sys.modules[name], "__file__", None) == str(file):
            return sys.modules[name]
        name = f"molgauge_target_{name}"
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise UsageError(f"{file} is not a Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module

"""The hooks that pytest loads in every project. The rest is imported only where one declares something."""

import difflib
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import pytest

from molgauge.declare.defaults import TIMEOUT
from molgauge.declare.project import FILES, is_misnamed

LEDGER = pytest.StashKey[str]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("molgauge").addoption
    add("--molgauge-seed", type=int, metavar="S", help="Draw other inputs. Default: 0, or a study's own seed.")
    add("--molgauge-thorough", action="store_true", help="Try five times the inputs, the largest included.")
    add("--molgauge-timeout", type=float, default=TIMEOUT, metavar="SECONDS", help="The limit for one call.")
    add("--molgauge-scale", choices=("quick", "full"), default="quick", help="The scale of studies. Default: quick.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "molgauge: a law of a declared implementation, or a claim of a declared study")


def pytest_sessionstart(session: pytest.Session) -> None:
    """Add the declarations to a bare `pytest`, which `testpaths` or a path in `addopts` would lead past them."""
    config = session.config
    if _paths_are_configured(config) and (file := _declaring_file(config.rootpath)):
        covered = any(file.is_relative_to((config.rootpath / path).resolve()) for path in config.args)
        if not (covered or config.hook.pytest_ignore_collect(collection_path=file, config=config)):
            config.args = [*config.args, str(file)]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not (file_path.name in FILES or is_misnamed(file_path)) or file_path != _declaring_file(file_path.parent):
        return None
    from molgauge.pytest_plugin.declarations import Declarations

    return Declarations.from_parent(parent, path=file_path)


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    """Let xdist's workers share their results, unless each is meant to run everything."""
    if node.config.getoption("dist") != "each":
        node.workerinput["molgauge_ledger"] = ledger_folder(node.config)


def ledger_folder(config: pytest.Config) -> str:
    """Return the folder for this run's results."""
    if shared := getattr(config, "workerinput", {}).get("molgauge_ledger"):
        return str(shared)
    if LEDGER not in config.stash:
        folder = tempfile.TemporaryDirectory(prefix="molgauge-", ignore_cleanup_errors=True)
        config.add_cleanup(folder.cleanup)
        config.stash[LEDGER] = folder.name
    return config.stash[LEDGER]


def _paths_are_configured(config: pytest.Config) -> bool:
    if config.args_source is config.ArgsSource.TESTPATHS:
        return True
    configured = set(config.getini("addopts")) - set(config.invocation_params.args)
    return config.invocation_params.dir == config.rootpath and configured.issuperset(config.args)


def _declaring_file(folder: Path) -> Path | None:
    """Return the one file under which all of a project's items are listed."""
    own, shared = (folder / name for name in FILES)
    if own.is_file():
        return own
    return shared if _is_about_us(shared) else min(filter(is_misnamed, folder.glob("*.toml")), default=None)


def _is_about_us(pyproject: Path) -> bool:
    text = ""
    try:
        text = pyproject.read_text(encoding="utf-8-sig", errors="replace")
        document = tomllib.loads(text)
        groups = document.get("project", {}).get("entry-points", {})
        names = [name.partition(".")[0].lower() for name in (*document, *document.get("tool", {}), *groups)]
        return bool(difflib.get_close_matches("molgauge", names, cutoff=0.8))  # a misspelling must not pass unseen
    except (OSError, ValueError, TypeError, AttributeError):  # such as a template, or a fixture broken on purpose
        return "tool.molgauge" in text

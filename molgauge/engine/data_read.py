"""Which data a study used, for its record: what it declares, and whatever else Python opens in the data folder."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from molgauge.declare.needs import DataSet, Need
from molgauge.declare.record import Json
from molgauge.engine.fingerprints import digest, sha256

MOST_FILES = 20  # listed one by one


class DataRead:
    def __init__(self, folder: Path | None, needs: Iterable[Need]) -> None:
        self._folder = folder
        self._declared = [need.path for need in needs if isinstance(need, DataSet) and not need.missing(folder)]
        self.opened: set[str] = set()  # relative to the folder
        if folder is not None:
            self._prefix = os.path.join(folder, "")  # noqa: PTH118
            sys.addaudithook(self._note)  # which cannot be removed, so this is for a worker only

    def hashes(self) -> list[Json]:
        if self._folder is None:
            return []
        others = sorted(
            name
            for name in self.opened
            if (self._folder / name).is_file() and not any(map(Path(name).is_relative_to, self._declared))
        )
        declared, rest = ([(name, sha256(self._folder / name)) for name in names] for names in (self._declared, others))
        if len(rest) > MOST_FILES:
            rest = [(f"{len(rest):,} other files", digest(rest))]
        return [{"name": name, "sha256": value} for name, value in (*declared, *rest)]

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int) and arguments[2] & os.O_ACCMODE == os.O_RDONLY:
            path = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100
            name = path.removeprefix(self._prefix)
            is_code = path.endswith((".py", ".pyc"))
            if name != path and not is_code and not any(part.startswith(".") for part in name.split(os.sep)):  # noqa: PTH206
                self.opened.add(name)

"""What a study or a claim cannot be tested without."""

import importlib.util
from dataclasses import dataclass
from pathlib import Path

from molgauge.declare.errors import UsageError
from molgauge.declare.study_fields import not_text


class NotTestable(Exception):
    """Raised by an experiment, a measure or a figure that lacks something. The message says how to get it."""


@dataclass(frozen=True)
class DataSet:
    path: str  # a file or a folder, inside the data folder
    how: str  # how to get it

    def __post_init__(self) -> None:
        if problem := not_text(self, "path", "how"):
            raise UsageError(f"a DataSet {problem}")

    def missing(self, data: Path | None) -> str:
        """Say why it cannot be used, or nothing."""
        if data is None:
            return f"It needs {self.path} in a folder named by --data or MOLGAUGE_DATA. To get it: {self.how}"
        return "" if (data / self.path).exists() else f"There is no {data / self.path}. To get it: {self.how}"


@dataclass(frozen=True)
class Package:
    module: str  # as imported
    distribution: str = ""  # as installed, if that differs

    def __post_init__(self) -> None:
        if problem := not_text(self, "module", "distribution"):
            raise UsageError(f"a Package {problem}")

    @property
    def name(self) -> str:
        return self.distribution or self.module

    def missing(self, data: Path | None) -> str:
        """Say why it cannot be used, or nothing."""
        try:
            found = importlib.util.find_spec(self.module) is not None
        except ModuleNotFoundError:  # the parent of a dotted name
            found = False
        return "" if found else f"It needs {self.module}, which is not installed: pip install {self.name}"


Need = DataSet | Package

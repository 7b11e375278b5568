"""How a method takes people's own files, for `check --input` and `bench --input`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from molgauge.declare.arguments import Args
from molgauge.declare.errors import UsageError
from molgauge.declare.study_fields import is_list_of


@dataclass(frozen=True)
class FileInput:
    suffixes: Sequence[str]  # of the files that are taken from a folder, in any case and with or without ".gz"
    arguments: Callable[[Path], Args]  # the method's. ValueError or OSError means a bad file
    label: Callable[[Path, int], str] | None = None  # names a value of that file's result by its flat index

    def __post_init__(self) -> None:
        require_suffixes(self.suffixes, "a FileInput")
        if not callable(self.arguments) or not (self.label is None or callable(self.label)):
            raise UsageError("a FileInput takes functions: arguments(path), and optionally label(path, index)")


def require_suffixes(suffixes: Sequence[str], owner: str) -> None:
    sound = not isinstance(suffixes, str) and is_list_of(suffixes, lambda each: str(each).startswith("."))
    if not (sound and suffixes):
        raise UsageError(f'{owner} needs a list of suffixes, as in [".pdb", ".cif"], not {suffixes!r}')

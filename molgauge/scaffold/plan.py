"""All that `init` will write is worked out first, so that an error leaves the project as it was."""

import os
import stat
from dataclasses import dataclass, field
from pathlib import Path

from molgauge.atomic import write_atomically
from molgauge.declare.errors import UsageError


@dataclass
class Plan:
    root: Path  # of the project
    new: dict[Path, bytes] = field(default_factory=dict)
    extended: dict[Path, str] = field(default_factory=dict)  # the whole text, with all that it had
    kept: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    next_command: str = ""

    def create(self, file: Path, content: str | bytes) -> None:
        if os.path.lexists(file):
            self.kept.append(file)
        else:
            self.new[file] = content.encode() if isinstance(content, str) else content

    def carry_out(self) -> None:
        made: list[Path] = []
        try:
            for file, content in self.new.items():
                file.parent.mkdir(parents=True, exist_ok=True)
                with file.open("xb") as stream:
                    made.append(file)
                    stream.write(content)
            for file, text in self.extended.items():
                mode = stat.S_IMODE(file.stat().st_mode)
                write_atomically(file, text)
                file.chmod(mode)
        except BaseException as error:
            for each in made:
                each.unlink()
            if isinstance(error, OSError):
                raise UsageError(f"cannot write {file}: {error.strerror}. No file was changed") from None
            raise

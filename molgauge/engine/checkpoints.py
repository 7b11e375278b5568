"""What an interrupted study leaves for the next run.

A folder of checkpoints is named for the study, its scale, its seed and its data folder. Beside them lies a manifest of
the data and of every module imported when they were saved. If any of those has changed, they are thrown away.
"""

import fcntl
import json
import os
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from molgauge.atomic import write_atomically
from molgauge.engine import fingerprints
from molgauge.engine.packing import pack, unpack

MANIFEST = "manifest.json"


class Checkpoints:
    """If the folder cannot be written, or an identical run is using it, the study runs without."""

    def __init__(self, folder: Path, inputs: str, started: float) -> None:
        """`inputs` is a digest of all but the modules; `started` is a time before any of those was imported."""
        self._folder, self._inputs, self._started = folder, inputs, started
        self._code: dict[str, str] = {}
        self._usable = self._lock()
        if self._usable and not self._adopt_manifest():
            self.clear()
        self._inherited = set(folder.glob("*.npz")) if self._usable else set()

    def save(self, name: str, value: Any) -> None:
        if not self._usable:
            return
        file = self.file(name)
        draft = file.with_suffix(".tmp")
        self._inherited.discard(file)
        with suppress(OSError):  # a full disk should cost the checkpoint, not the run
            self._extend_manifest()
            with draft.open("wb") as stream:
                pack(value, stream)
            draft.replace(file)

    def load(self, name: str, default: Any) -> Any:
        if self.file(name) in self._inherited:
            with suppress(OSError, EOFError, ValueError, LookupError, TypeError, zipfile.BadZipFile):
                return unpack(self.file(name))
        return default

    def folder(self, name: str) -> Path | None:
        """Return a folder that is kept and cleared with the checkpoints, if they are usable."""
        if self._usable:
            with suppress(OSError):
                self._extend_manifest()
                (folder := self.file(name).with_suffix("")).mkdir(exist_ok=True)
                return folder
        return None

    def file(self, name: str) -> Path:
        return self._folder / f"{fingerprints.digest(name)[:24]}.npz"

    def clear(self) -> None:
        """Remove every checkpoint. The manifest is written anew with the next."""
        if self._usable:
            for file in self._folder.iterdir():
                if file.is_dir():
                    shutil.rmtree(file)
                file.unlink(missing_ok=True)
        self._written = False

    def _lock(self) -> bool:
        """Hold the folder until this process ends, however it ends."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            fcntl.flock(os.open(self._folder, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
        return os.access(self._folder, os.W_OK)

    def _adopt_manifest(self) -> bool:
        try:
            manifest = json.loads((self._folder / MANIFEST).read_bytes())
            code = dict(manifest["code"])
            if manifest["inputs"] != self._inputs or any(fingerprints.code_stamp(f) != code[f] for f in code):
                return False
        except (OSError, ValueError, LookupError, TypeError):
            return False
        self._code, self._written = code, True
        return True

    def _extend_manifest(self) -> None:
        new = fingerprints.loaded_files() - self._code.keys()
        for file in new:
            # A file edited since the run began may not hold the code that is running, so it must match nothing.
            edited = Path(file).stat().st_ctime > self._started
            self._code[file] = "edited" if edited else fingerprints.code_stamp(file)
        if new or not self._written:
            write_atomically(self._folder / MANIFEST, json.dumps({"inputs": self._inputs, "code": self._code}))
            self._written = True

"""What one run of pytest has found so far, shared between its processes, so that no work is done twice."""

import fcntl
import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from molgauge.atomic import write_atomically
from molgauge.declare.record import jsonable


@dataclass(frozen=True)
class Ledger:
    folder: Path
    subject: str

    def once(self, key: str, compute: Callable[[], Any]) -> Any:
        """Return the value under a key, as JSON holds it. The first to ask computes it, and any others wait."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._file(key).with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not self._file(key).exists():
                write_atomically(self._file(key), json.dumps(jsonable(compute())))
        return self.get(key)

    def get(self, key: str) -> Any:
        """Return the value under a key, or None if there is none yet."""
        return json.loads(self._file(key).read_bytes()) if self._file(key).exists() else None

    def _file(self, key: str) -> Path:
        return self.folder / f"{hashlib.sha256(ascii((self.subject, key)).encode()).hexdigest()}.json"

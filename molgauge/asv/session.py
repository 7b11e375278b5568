"""What one asv command shares with the processes that it starts."""

from __future__ import annotations

import json
import os
import pickle
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from molgauge.atomic import write_atomically
from molgauge.declare.errors import UsageError
from molgauge.engine.fingerprints import digest

if TYPE_CHECKING:
    from molgauge.asv.commits import Commit

VARIABLE = "MOLGAUGE_ASV_SESSION"
PLUGIN = ".molgauge.asv.plugin"  # without the dot, asv looks only among its own
ENVIRONMENT_TYPE = "molgauge"
BUILD = "build"  # stands for a version, in a reason that holds for the whole commit
TIMEOUT = 3600  # seconds for a process; each call of an implementation has a far shorter limit of its own
REASONS = "molgauge-reasons.jsonl"  # among asv's results, which have no place for them


@dataclass(frozen=True)
class Session:
    scratch: str  # a folder that goes when the command ends
    start: str  # the folder of asv.conf.json
    # The rest are empty when asv measures the working tree.
    commit_hash: str = ""
    commit_file: str = ""
    results_dir: str = ""
    env_dir: str = ""

    @classmethod
    def current(cls) -> Self:
        # In asv's own kinds of environment, every commit would be measured with the working tree's code.
        if VARIABLE not in os.environ or os.environ.get("ASV_ENV_TYPE", ENVIRONMENT_TYPE) != ENVIRONMENT_TYPE:
            settings = f'"plugins": ["{PLUGIN}"] and "environment_type": "{ENVIRONMENT_TYPE}"'
            raise UsageError(f"these suites run under asv, with {settings} in asv.conf.json")
        return cls(**json.loads(os.environ[VARIABLE]))

    @property
    def variables(self) -> dict[str, str]:
        return {VARIABLE: json.dumps(asdict(self))}

    def commit(self) -> Commit:
        from molgauge.asv.commits import Commit

        return pickle.loads(Path(self.commit_file).read_bytes()) if self.commit_file else Commit()

    def once(self, question: object, answer: Callable[[], Any]) -> Any:
        """Return what an earlier process of this command found, or else find it. It must be JSON."""
        return remembered(Path(self.scratch, "answers"), question, answer)

    def once_for_commit(self, question: object, answer: Callable[[], Any]) -> Any:
        return self.once((self.commit_hash, os.environ.get("ASV_ENV_NAME"), question), answer)

    def keep_reason(self, version: str, reason: str) -> None:
        if self.results_dir:
            line = {"commit": self.commit_hash, "version": version, "at": time.time(), "reason": reason}
            Path(self.results_dir).mkdir(parents=True, exist_ok=True)
            with Path(self.results_dir, REASONS).open("a", encoding="utf-8") as stream:
                stream.write(json.dumps(line) + "\n")


def remembered(folder: Path, question: object, answer: Callable[[], Any]) -> Any:
    file = folder / digest(question)
    if not file.exists():
        write_atomically(file, json.dumps(answer()))
    return json.loads(file.read_bytes())

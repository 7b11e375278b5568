"""A record: the outcome of a run, with its provenance, as versioned JSON. Every view is drawn from records alone."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from molgauge.atomic import write_atomically
from molgauge.declare.errors import UsageError

if TYPE_CHECKING:
    import pandas as pd

FORMAT = "molgauge-record"
VERSION = 1

NESTED = ("failure", "samples", "refused", "left_out")  # too deep for a cell of a frame

Json = dict[str, Any]


@dataclass(frozen=True, repr=False)
class Record:
    kind: Literal["check", "bench", "replay", "compare", "study", "history"]
    method: Json  # name, parameters, item and unit; empty in a record of studies
    settings: Json
    implementations: list[Json]
    provenance: Json
    studies: list[Json] = field(default_factory=list)  # docs/studies.md lists their keys
    files: Json = field(default_factory=dict)  # what `--input` named, and which files were bad

    @property
    def exit_status(self) -> int:
        """0 if all held; 1 if something failed; 2 if the call was wrong, or nothing could be checked.

        A paper's claim that fails is a result, so studies give 1 only if one of them broke.
        """
        if self.kind == "study":
            if any(study["status"] != "done" for study in self.studies):
                return 1
            return 2 * ({claim["verdict"] for study in self.studies for claim in study["claims"]} == {"not testable"})
        if self.kind == "history":  # it tells, and does not judge
            return 0
        if self.kind == "compare":
            verdicts = {entry["verdict"] for entry in (*self.implementations, *self.studies)}
            return 1 if "failed" in verdicts else 2 * ("error" in verdicts or not verdicts & {"passed", "undecided"})
        verdicts = {entry["verdict"] for entry in self.implementations if entry["decides"]}
        if "error" in verdicts:
            return 2
        if "failed" in verdicts:
            return 1
        return int(bool(self.files.get("bad"))) if "passed" in verdicts else 2

    @property
    def passed(self) -> bool:
        return self.exit_status == 0

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each implementation and law, for each implementation and timed input, or for each claim."""
        import pandas as pd

        if self.kind == "study":
            return pd.DataFrame(_claim_row(study, claim) for study in self.studies for claim in study["claims"])
        if self.kind == "compare":
            return pd.DataFrame(
                {"name": entry["name"], "verdict": entry["verdict"]} | {k: v for k, v in row.items() if k != "ratios"}
                for entry in (*self.implementations, *self.studies)
                for row in entry.get("timings") or entry.get("cells") or [{}]
            )
        if self.kind == "history":
            return pd.DataFrame(
                {"method": entry.get("method"), "name": entry["name"]}
                | {column: value for column, value in series.items() if column != "points"}
                | point
                for entry in (*self.implementations, *self.studies)
                for series in entry["series"]
                for point in series["points"]
            )
        rows = "timings" if self.kind == "bench" else "laws"
        return pd.DataFrame(
            {"implementation": entry["name"], "accuracy": entry["accuracy"]}
            | {column: value for column, value in row.items() if column not in NESTED}
            for entry in self.implementations
            for row in entry[rows]
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        document = {"format": FORMAT, "version": VERSION, **asdict(self)}
        for part in "studies", "files":
            if not document[part]:
                del document[part]  # so that a molgauge that knows no such part still reads it
        write_atomically(Path(path), json.dumps(jsonable(document), ensure_ascii=False, allow_nan=False) + "\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            document = json.loads(Path(path).read_bytes())
        except OSError as error:
            raise UsageError(f"cannot read {path}: {error.strerror}") from None
        except ValueError as error:
            raise UsageError(f"{path} is not a molgauge record: it is not valid JSON ({error})") from None
        if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
            raise UsageError(f'{path} is not a molgauge record: it lacks "format": "{FORMAT}"')
        if (version := document.pop("version", None)) != VERSION:
            raise UsageError(f"{path} has record version {version}; this molgauge reads {VERSION}. Upgrade molgauge")
        with reading_stored():
            return cls(**document)

    def __repr__(self) -> str:
        if self.kind == "history":
            return f"<Record of a history: {len(self.settings['commits'])} commits on {self.settings['machine']}>"
        if self.kind == "study":
            statuses = ", ".join(f"{study['name']} {study['status']}" for study in self.studies)
            return f"<Record of studies: {statuses}>"
        verdicts = ", ".join(f"{entry['name']} {entry['verdict']}" for entry in self.implementations)
        return f"<Record of {self.kind} {self.method.get('name', 'revisions')}: {verdicts}>"


def _claim_row(study: Json, claim: Json) -> Json:
    """Flatten a claim. What was measured is a float, NaN if nothing was, so that its columns are numeric."""
    low, high = claim["interval"] or (None, None)
    numbers = {"measured": claim["measured"], "low": low, "high": high}
    return (
        {"study": study["name"], "claim": claim["claim"], "published": claim["published"]}
        | {column: math.nan if value is None else float(value) for column, value in numbers.items()}
        | {column: claim[column] for column in ("unit", "agreement", "verdict", "reason")}
    )


@contextmanager
def reading_stored() -> Iterator[None]:
    """Blame the record, not the program, for a part that is missing or of the wrong form."""
    try:
        yield
    except UsageError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise UsageError(f"the record is damaged: {cause}") from None


def jsonable(value: Any) -> Any:
    """Reduce a value to strict JSON. NaN and infinities become the strings that `float` reads back."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value if value is None or isinstance(value, str | int) else repr(value)

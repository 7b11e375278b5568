"""One number that is tracked over commits."""

import json
import re
from dataclasses import asdict, dataclass
from typing import Literal, Self

Quantity = Literal["ratio", "cell", "time", "memory", "error"]

SCHEME = 1  # raise it when a number comes to be measured differently, so that asv does not compare old with new


class Skipped(Exception):
    """There is nothing to measure, through no fault of the commit. asv stores n/a."""


class Failed(Exception):
    """The commit should give this number and does not. asv stores a failure."""


@dataclass(frozen=True)
class Tracked:
    quantity: Quantity
    owner: str  # a method, or a study
    subject: str  # an implementation, or a table
    case: str  # an input, or a row
    column: str = ""
    unit: str = ""
    fingerprint: str = ""  # of the input

    @property
    def name(self) -> str:
        """Its name in asv, which allows no hyphen and tells timings by their prefix.

        >>> Tracked("memory", "sasa", "shrake-rupley", "proteins-609").name
        'sasa.shrake_rupley.track_memory_proteins_609'
        """
        prefix = "time" if self.quantity == "time" else f"track {self.quantity}"
        parts = self.owner, self.subject, f"{prefix} {self.case} {self.column}"
        return ".".join(filter(None, (re.sub(r"\W+", "_", part).strip("_") for part in parts)))

    @property
    def version(self) -> str:
        """asv stores this with each result, which so explains itself even after its declaration is gone."""
        return json.dumps({"molgauge": SCHEME, **asdict(self)}, separators=(",", ":"))

    @classmethod
    def from_version(cls, version: str | None) -> Self | None:
        """Return nothing for a benchmark that is not one of ours."""
        if not (version or "").startswith('{"molgauge":'):
            return None
        fields = json.loads(str(version))
        del fields["molgauge"]
        return cls(**fields)

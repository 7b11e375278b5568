"""An implementation: a function that claims to compute a method."""

import importlib.util
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self

from molgauge.declare.accuracy import Accuracy
from molgauge.declare.inputs import Limits

ANGSTROMS_PER_UNIT = {"angstrom": 1.0, "nm": 10.0, "pm": 0.01, "bohr": 0.529177210544}

Role = Literal["tuned", "plain", "peer", "user"]


@dataclass(frozen=True)
class Implementation:
    name: str
    target: str | Callable[..., Any]  # "file.py:name", "package.module:name", or the function itself
    accuracy: Accuracy = field(default_factory=Accuracy)
    options: Mapping[str, Any] = field(default_factory=dict)  # keyword arguments for the target
    length_unit: str = "angstrom"
    limits: Limits = field(default_factory=dict)
    waive: Mapping[str, str] = field(default_factory=dict)  # law → reason
    root: str = field(default_factory=lambda: str(Path.cwd()))  # where the target is looked for
    role: Role = "user"
    requires: str = ""  # a module that may not be installed
    distribution: str = ""  # the package that provides it

    @property
    def is_ours(self) -> bool:
        return self.role in ("tuned", "plain")

    @property
    def missing(self) -> str:
        """Why it cannot run here, or nothing."""
        if self.requires and importlib.util.find_spec(self.requires) is None:
            return f"not installed: pip install {self.distribution}"
        return ""

    def to_json(self) -> dict[str, Any]:
        """Describe it for a record. A function that exists only in memory has no target there."""
        return asdict(replace(self, target=self.target if isinstance(self.target, str) else ""))

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        limits = {name: (float(low), float(high)) for name, (low, high) in stored["limits"].items()}
        return cls(**{**stored, "accuracy": Accuracy(**stored["accuracy"]), "limits": limits})


def peer(name: str, target: str, accuracy: Accuracy, module: str = "", distribution: str = "") -> Implementation:
    """Declare an adapter for another project's code, which runs where `module` can be imported."""
    module = module or name
    return Implementation(name, target, accuracy, role="peer", requires=module, distribution=distribution or module)

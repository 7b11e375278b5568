"""An implementation: a function or a program that claims to compute a method."""

import importlib.util
import inspect
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import Any, Literal, Self

from molgauge.declare.accuracy import Accuracy
from molgauge.declare.command import EXAMPLE, require_sound
from molgauge.declare.devices import DEVICES, device_arrays_absence
from molgauge.declare.errors import UsageError, unknown
from molgauge.declare.inputs import Limits
from molgauge.declare.record import jsonable

ANGSTROMS_PER_UNIT = {"angstrom": 1.0, "nm": 10.0, "pm": 0.01, "bohr": 0.529177210544}

Role = Literal["tuned", "plain", "peer", "user"]


@dataclass(frozen=True)
class Implementation:
    name: str
    target: str | Callable[..., Any] = ""  # "file.py:name", "package.module:name", or the function itself
    accuracy: Accuracy = field(default_factory=Accuracy)
    options: Mapping[str, Any] = field(default_factory=dict)  # keyword arguments for the target
    length_unit: str = "angstrom"
    limits: Limits = field(default_factory=dict)
    waive: Mapping[str, str] = field(default_factory=dict)  # law → reason
    root: str = field(default_factory=lambda: str(Path.cwd()))  # where the target is looked for
    role: Role = "user"
    requires: str = ""  # a module that may not be installed
    distribution: str = ""  # the package that provides it
    declared_in: str = ""  # the TOML file that says all of this
    command: Sequence[str] = ()  # a program to run, in place of a target
    device: str = "cpu"
    program: str = ""  # one that the target runs, and that may not be installed

    def __post_init__(self) -> None:
        if isinstance(self.command, str) or not all(isinstance(word, str) for word in self.command):
            raise UsageError(f"a command is a list of words in quotes, as in {EXAMPLE}, not {self.command!r}")
        if self.command and self.target:
            raise UsageError("give target or command, not both")
        if self.command:
            require_sound(self.command, self.options)
        if self.device not in DEVICES:
            raise unknown("device", str(self.device), DEVICES)
        object.__setattr__(self, "command", tuple(self.command))
        object.__setattr__(self, "limits", {name: _interval(name, value) for name, value in self.limits.items()})

    @property
    def is_ours(self) -> bool:
        return self.role in ("tuned", "plain")

    @property
    def is_handed_device_arrays(self) -> bool:
        return self.device == "cuda" and not self.command

    @property
    def missing(self) -> str:
        """Why it cannot run here, or nothing."""
        if self.requires and importlib.util.find_spec(self.requires) is None:
            return f"not installed: pip install {self.distribution}"
        if self.program and not shutil.which(self.program):
            return f"not installed: it needs {self.program}, as from the package {self.distribution}"
        return DEVICES[self.device]() or (device_arrays_absence() if self.is_handed_device_arrays else "")

    @property
    def origin(self) -> str:
        """The file and the key that name its code, to go before an error about that."""
        key = f"implementations.{self.name}.{'command' if self.command else 'target'}"
        return f"{Path(self.root, self.declared_in)}, {key}: " if self.declared_in else ""

    def to_json(self) -> dict[str, Any]:
        """Describe it for a record. It has no target there unless the description is enough to run it again."""
        target, root = (self.target, self.root) if isinstance(self.target, str) else _address(self.target, self.root)
        options = jsonable(dict(self.options))
        whole = repr(options) == repr(dict(self.options))
        return asdict(replace(self, target=target * whole, root=root, options=options))

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        limits = {name: (float(low), float(high)) for name, (low, high) in stored["limits"].items()}
        return cls(**{**stored, "accuracy": Accuracy(**stored["accuracy"]), "limits": limits})


def peer(name: str, target: str, accuracy: Accuracy, module: str = "", distribution: str = "") -> Implementation:
    """Declare an adapter for another project's code, which runs where `module` can be imported."""
    module = module or name
    return Implementation(name, target, accuracy, role="peer", requires=module, distribution=distribution or module)


def _interval(name: str, value: Any) -> tuple[float, float]:
    match value:
        case Real():
            return float(value), float(value)
        case [Real() as low, Real() as high]:
            return float(low), float(high)
    raise UsageError(f"the limit on {name} must be one number or [lowest, highest], not {value!r}")


def _address(function: Callable[..., Any], root: str) -> tuple[str, str]:
    """Return the target and the folder by which a function can be imported, or no target if it has no file."""
    name, module = getattr(function, "__name__", ""), inspect.getmodule(function)
    if not module or module.__name__ == "__main__" or getattr(module, name, None) is not function:
        return "", root
    file, parts = Path(getattr(module, "__file__", None) or ""), module.__name__.split(".")
    place = file.parent if file.stem == "__init__" else file.with_name(file.stem or "_")
    if list(place.parts[-len(parts) :]) == parts:
        return f"{module.__name__}:{name}", str(place.parents[len(parts) - 1])
    return f"{file}:{name}" * (file.suffix == ".py"), root

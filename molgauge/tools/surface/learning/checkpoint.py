"""All that changes during training, and its file."""

import copy
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from molgauge.formats.weights import Weights, write_weights
from molgauge.tools.surface.learning.model import Model

CHECKPOINT = "checkpoint.npz"


@dataclass
class Position:
    epoch: int = 0
    chunk: int = 0  # the next one of that epoch
    steps: int = 0
    atoms: int = 0  # of the structures learned from, each time counted
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    losses: list[float] = field(default_factory=lambda: [0.0, 0.0])  # their sum and number since the last validation
    history: list[dict[str, float]] = field(default_factory=list)  # a row for each validation


class State:
    def __init__(self, model: Model, network: torch.nn.Module) -> None:
        self.model, self.network = model, network
        self.averaged = copy.deepcopy(network) if model.averaging else network
        self.optimizers = model.optimizers(network)
        self.best: dict[str, NDArray[Any]] = {}  # on the validation groups, as it is stored
        self.position = Position()

    def save(self, path: Path, task: dict[str, Any]) -> None:
        parts = {"network": self.network.state_dict(), "averaged": self.averaged.state_dict()}
        for number, optimizer in enumerate(self.optimizers):
            parts |= {f"optimizer{number}.{index}": each for index, each in optimizer.state_dict()["state"].items()}
        arrays = {
            f"{part}/{name}": torch.as_tensor(value).numpy(force=True)
            for part, values in (parts | {"best": self.best}).items()
            for name, value in values.items()
        }
        about = {"task": task, "position": asdict(self.position)}
        write_weights(path, Weights(self.model.name, asdict(self.model), arrays, about), compress=False)

    def restore(self, stored: Weights) -> None:
        parts: dict[str, dict[str, torch.Tensor]] = {}
        for key, array in stored.arrays.items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = torch.from_numpy(np.array(array))
        self.network.load_state_dict(parts["network"])
        self.averaged.load_state_dict(parts["averaged"])
        self.best = {name: tensor.numpy() for name, tensor in parts.get("best", {}).items()}
        for number, optimizer in enumerate(self.optimizers):
            prefix = f"optimizer{number}."
            state = {int(part.removeprefix(prefix)): each for part, each in parts.items() if part.startswith(prefix)}
            optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        self.position = Position(**stored.about["position"])

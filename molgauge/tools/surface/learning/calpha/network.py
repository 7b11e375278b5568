"""The Cα network's weights as PyTorch parameters, and its steps as PyTorch functions."""

import sys
from contextlib import AbstractContextManager
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from molgauge.implementations.surface.calpha.geometry import REACH, Graph
from molgauge.implementations.surface.calpha.network import TYPES_SHAPE, Network, Outputs, shapes

QUIET_AT_FIRST = ("gather", "narrow", "areas", "points", "vote")


class Trainable(torch.nn.ParameterDict):
    def __init__(self, width: int, pair_width: int, stages: int, layers: int) -> None:
        super().__init__({"types": torch.randn(TYPES_SHAPE)})
        self.stages, self.layers = stages, layers
        for name, (outputs, inputs) in shapes(width, pair_width, stages, layers).items():
            self[name] = torch.randn(outputs, inputs) * (0.1 if name.startswith(QUIET_AT_FIRST) else 0.8) / inputs**0.5
            self[f"{name}_bias"] = torch.zeros(outputs)

    def outputs(self, graph: Graph, trust: Tensor | float = 1.0, dropout: float = 0.0) -> Outputs:
        return _Steps(self, graph.run.device.type, dropout)(graph, trust)


class _Steps(Network):
    xp = torch

    def __init__(self, weights: Trainable, device: str, dropout: float) -> None:
        super().__init__(dict(weights.items()), weights.stages, weights.layers)
        self.device, self.dropout = device, dropout
        self.type = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else torch.float32
        self.block = sys.maxsize if weights.training else Network.block

    def linear(self, name: str, values: Tensor) -> Tensor:
        return functional.linear(values, self.weights[name], self.weights[f"{name}_bias"])

    def take(self, values: Tensor, rows: Tensor) -> Tensor:
        return (
            functional.embedding(rows, values)
            if values.ndim == 2
            else values.index_select(0, rows.ravel()).unflatten(0, rows.shape)
        )

    def totals(self, values: Tensor, rows: Tensor) -> Tensor:
        return torch.zeros_like(values).index_add_(0, rows, values)

    def normal(self, values: Tensor) -> Tensor:
        return functional.layer_norm(values, values.shape[-1:])

    def logistic(self, values: Tensor) -> Tensor:
        return values.sigmoid()

    def smooth(self, values: Tensor) -> Tensor:
        return functional.silu(values)

    def rectified(self, values: Tensor) -> Tensor:
        return values.relu_()

    def precisely(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device, enabled=False)

    def single(self, values: Tensor) -> Tensor:
        return values.float()

    def working(self, values: Tensor) -> Tensor:
        return values.to(self.type)

    def fixed(self, values: Tensor) -> Tensor:
        return values.detach()

    def dropped(self, values: Tensor) -> Tensor:
        return functional.dropout(values, self.dropout)

    def blurred(self, types: Tensor) -> Tensor:
        """Hide some types along the chain, by which a training protein could be recognised."""
        kept = functional.dropout(torch.ones_like(types[..., :1]), 2 * self.dropout)
        kept[:, :, REACH] = 1
        return types * kept

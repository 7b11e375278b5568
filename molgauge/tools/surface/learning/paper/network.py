"""From a descriptor to an area."""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn

from molgauge.tools.surface.learning.paper.protocol import EMBEDDING, LAYERS_WITH_DROPOUT, WIDTHS

GAIN = 4.0  # a sigmoid's slope is 1/4
WIDE_LAYERS = 4  # only these gain from bfloat16; in the narrow ones its rounding would reach the answer
STEADY = 1e-4  # a deviation. An input with less is constant but for round-off, and is not scaled


class Network(nn.Module):
    """Standardised numbers, and the embeddings of any types, through seven sigmoid layers to a share of `largest`."""

    mean: Tensor
    scale: Tensor

    def __init__(self, numbers: int, largest: float, typed: int = 0, types: int = 0, dropout: float = 0.0) -> None:
        """`typed` inputs each name one of the `types`, counted from 1; 0 is for no neighbour."""
        super().__init__()
        self.largest, self.dropout = largest, dropout
        self.register_buffer("mean", torch.zeros(numbers))
        self.register_buffer("scale", torch.ones(numbers))
        self.embedding = nn.Embedding(types + 1, EMBEDDING, padding_idx=0) if typed else None
        sizes = numbers + typed * EMBEDDING, *WIDTHS, 1
        self.layers = nn.ModuleList(_layer(*pair, after_sigmoid=k > 0) for k, pair in enumerate(pairwise(sizes)))

    @torch.no_grad()
    def adapt(self, numbers: Tensor, areas: Tensor) -> None:
        """Standardise by these examples, and start at their mean area."""
        deviation = numbers.std(dim=0, correction=0)
        self.mean.copy_(numbers.mean(dim=0))
        self.scale.copy_(1 / deviation.where(deviation > STEADY, 1.0))
        self.layers[-1].bias.fill_(torch.logit(areas.mean() / self.largest, eps=1e-3))

    def forward(self, numbers: Tensor, types: Tensor | None = None) -> Tensor:
        units = (numbers - self.mean) * self.scale
        if self.embedding is not None:
            units = torch.cat([units, self.embedding(types).flatten(1)], dim=1)
        for depth, layer in enumerate(self.layers):
            if depth < WIDE_LAYERS:
                units = layer(units).sigmoid()
            else:
                with torch.autocast(units.device.type, enabled=False):
                    units = layer(units.float()).sigmoid()
            if self.dropout and depth < LAYERS_WITH_DROPOUT:
                units = nn.functional.dropout(units, self.dropout, self.training)
        return self.largest * units[:, 0]


@torch.no_grad()
def _layer(inputs: int, outputs: int, after_sigmoid: bool) -> nn.Linear:
    """Start so that a signal neither fades nor saturates. Weights that sum to zero cancel the sigmoids' mean of 1/2."""
    layer = nn.Linear(inputs, outputs)
    layer.weight.normal_(0, (GAIN if after_sigmoid else 1) / math.sqrt(inputs))
    if after_sigmoid:
        layer.weight -= layer.weight.mean(dim=1, keepdim=True)
    layer.bias.zero_()
    return layer

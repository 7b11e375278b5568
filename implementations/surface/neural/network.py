"""The model: learned directions, and one small network for all those that lie near the edge of a cap."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn

PAIRING = 32  # the directions come in two mirrored halves, each of whole vectors
# At the start, the directions crowd away from the frame's first axis, where most is hidden, and each is three quarters
# as wide as they are apart.
FIRST_CROWDING, FIRST_WIDTH = 0.4, 0.75


class Pooled(NamedTuple):
    """Some atoms, with a row for each of their directions that is neither open nor hidden."""

    open: Tensor  # [atoms]: the weight of the open directions
    owners: Tensor  # [rows]: the atom
    weights: Tensor  # [rows]
    depths: Tensor  # [2, rows]: the greatest and the next, from −1 to 1


class Network(nn.Module):
    def __init__(self, directions: int, width: int) -> None:
        super().__init__()
        if directions < 1 or directions % PAIRING or width < 1:
            raise ValueError(f"directions must be a multiple of {PAIRING}, and width 1 or more")
        points, sizes = _half_spiral(directions // 2)
        self.points = nn.Parameter(points)
        self.log_weights = nn.Parameter(sizes.log())
        self.log_widths = nn.Parameter((FIRST_WIDTH * sizes.sqrt()).log())
        self.hidden, self.output = nn.Linear(2, width), nn.Linear(width, 1)
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)

    def directions(self) -> tuple[Tensor, Tensor]:
        """Return (u, 1) / width for each direction [k, 4], and weights [k] that sum to 1. The mirrored half is last."""
        half = nn.functional.pad(nn.functional.normalize(self.points), (0, 1), value=1) / self.log_widths.exp()[:, None]
        return torch.cat([half, half * half.new_tensor([1, 1, -1, 1])]), self.log_weights.repeat(2).softmax(0)

    def forward(self, planes: Tensor) -> Tensor:
        """Return the exposed share of each atom's sphere, from the planes [b, j, 4] of its caps."""
        return self.shares(self.pooled(planes))

    def pooled(self, planes: Tensor) -> Pooled:
        directions, weights = self.directions()
        # Finding the two deepest caps without gradients, and measuring only those again, makes training much cheaper.
        with torch.no_grad():
            every = planes @ directions.T
            greatest = every.amax(1)
            owners, near = (greatest.abs() < 1).nonzero(as_tuple=True)
            deepest = every[owners, :, near].topk(2).indices
        depths = (planes[owners, deepest.T] * directions[near]).sum(2).clamp(min=-1)
        return Pooled(((greatest <= -1) * weights).sum(1), owners, weights[near], depths)

    def shares(self, pooled: Pooled) -> Tensor:
        hidden = torch.addmm(self.hidden.bias[:, None], self.hidden.weight, pooled.depths).relu_()
        learned, greatest = torch.addmm(self.output.bias, self.output.weight, hidden)[0], pooled.depths[0]
        # Whatever is learned, this is 1 at a depth of −1 and 0 at 1, so an area never jumps.
        exposed = (1 - greatest) * (0.5 + (1 + greatest) * learned)
        return pooled.open.index_add(0, pooled.owners, pooled.weights * exposed).clamp(0, 1)


def _half_spiral(count: int) -> tuple[Tensor, Tensor]:
    """Return points with z > 0 that crowd towards −x, and the area of the unit sphere that each stands for."""
    z, angles = (torch.arange(count) + 0.5) / count, torch.arange(count) * math.pi * (3 - math.sqrt(5))
    x, y = (1 - z**2).sqrt() * angles.cos(), (1 - z**2).sqrt() * angles.sin()
    # A Möbius map, which keeps each point's cell round.
    scale = math.sqrt(1 - FIRST_CROWDING**2) / (1 - FIRST_CROWDING * x)
    points = torch.stack([(x - FIRST_CROWDING) / (1 - FIRST_CROWDING * x), scale * y, scale * z], dim=1)
    return points, 2 * math.pi / count * scale**2

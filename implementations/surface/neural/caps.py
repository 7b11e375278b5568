"""Each atom's caps in its own frame, in plain PyTorch for any device. `pooling` does the same in tuned CPU code."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor
from torch.linalg import cross
from torch.nn.functional import normalize

from molgauge.implementations.surface.neural.domain import MOST_NEIGHBOURS, too_crowded

TINY = 1e-6  # Å, or a sine: what stands in for zero in a divisor
FAR = 1e6  # Å: where a neighbour that only pads a list is put
NO_MOMENT = 1e-5  # a shorter one may be round-off, and sets no axis
CELLS = 2**20  # along each axis. Cells further apart may share a number, which costs only time
MOST_CANDIDATES = 2 * MOST_NEIGHBOURS  # in a row of three cells, which is smaller than an atom's reach
ROWS = [(y + z * CELLS) * CELLS for y in (-1, 0, 1) for z in (-1, 0, 1)]


class Surroundings(NamedTuple):
    atoms: Tensor  # [b]: their places in the input
    planes: Tensor  # [b, j, 4]: see `planes_of`
    nearest: Tensor  # [b]: the distance to the nearest neighbour in Å, or infinity


def surroundings(xyz: Tensor, grown: Tensor, batch: int) -> Iterator[Surroundings]:
    """Go through the atoms, `batch` at a time. `xyz` is float64, and `grown` holds the radii with the probe."""
    x, y, z = (xyz / (2 * grown.max())).floor().long().unbind(1)
    cells, order = (x + (y + z * CELLS) * CELLS).sort(stable=True)
    xyz, grown, rows = xyz[order], grown[order].float(), cells.new_tensor(ROWS)
    for own in torch.arange(len(order), device=xyz.device).split(batch):
        middles = cells[own, None] + rows
        starts, stops = torch.searchsorted(cells, middles - 1), torch.searchsorted(cells, middles + 2)
        longest = int((stops - starts).max())
        if longest > MOST_CANDIDATES:
            raise too_crowded()
        others = starts[..., None] + torch.arange(longest, device=xyz.device)
        others = others.where(others < stops[..., None], own[:, None, None]).flatten(1)
        offsets = (xyz[others] - xyz[own, None]).float()
        distances = offsets.norm(dim=2)
        touching = (distances < grown[own, None] + grown[others]) & (others != own[:, None])
        most = int(touching.sum(1).max())
        if most > MOST_NEIGHBOURS:
            raise too_crowded()
        distances, kept = distances.where(touching, torch.inf).topk(max(most, 2), largest=False)
        offsets, others = offsets.take_along_dim(kept[..., None], 1), others.take_along_dim(kept, 1)
        yield Surroundings(order[own], planes_of(offsets, distances, grown[own, None], grown[others]), distances[:, 0])


def planes_of(offsets: Tensor, distances: Tensor, radius: Tensor, others: Tensor) -> Tensor:
    """Return each cap's (n, −g) / √(1 − g²), in the atom's frame. Its product with (u, 1) is the depth of u."""
    distances = distances.clamp(TINY, FAR)
    axes = offsets / distances[..., None]
    cosines = (distances.square() + (radius - others) * (radius + others)) / (2 * distances * radius)
    heights = (1 - cosines).clamp(0, 2)[..., None]
    frames = _frames(axes, heights)
    sines = (1 - cosines.square()).clamp(min=TINY**2).sqrt()
    return torch.cat([axes @ frames, -cosines[..., None]], dim=2) / sines[..., None]


def _frames(axes: Tensor, heights: Tensor) -> Tensor:
    """Return orthonormal columns [b, 3, 3]."""
    (x, y, _), pulls = torch.eye(3, dtype=axes.dtype, device=axes.device), heights * axes
    first = normalize(_first_of(pulls.sum(1), _longest(pulls), x))
    third = _first_of(
        cross(first, (heights * pulls).sum(1)),
        _longest(cross(first[:, None], pulls)),
        cross(first, x.where(first[:, :1].abs() < 0.5, y)),
    )
    second = normalize(cross(third, first))
    return torch.stack([first, second, cross(first, second)], dim=2)


def _first_of(best: Tensor, *others: Tensor) -> Tensor:
    """Return for each atom the first of these vectors that is long enough to set an axis."""
    for other in others:
        best = best.where(best.norm(dim=1, keepdim=True) > NO_MOMENT, other)
    return best


def _longest(vectors: Tensor) -> Tensor:
    return vectors.take_along_dim(vectors.norm(dim=2, keepdim=True).argmax(1, keepdim=True), 1)[:, 0]

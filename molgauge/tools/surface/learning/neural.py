"""How the all-atom model `neural` is trained. `molgauge.implementations.surface.neural` explains the model."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import torch
from numpy.random import Generator
from torch.nn.functional import pad, smooth_l1_loss

from molgauge.implementations.surface.neural.caps import surroundings
from molgauge.implementations.surface.neural.driver import MODEL, plain_areas, table_of, tuned_areas
from molgauge.implementations.surface.neural.network import Network
from molgauge.reference.arrays import Floats
from molgauge.tools.surface.learning.examples import PROBE, Example
from molgauge.tools.surface.learning.model import Batch, Model, device_of
from molgauge.tools.surface.unfolding import unfolded

BATCH = 512  # atoms
UNFOLDED, SHAKEN = 0.25, 0.1  # the shares of the structures that are changed so
SHAKE = 0.2  # Å, along each axis
SMOOTHING = 0.2  # Å²: the loss is the square of a smaller error, and the size of a larger one
AGAINST_BIAS = 5.0  # times the square of a batch's mean error
PEAK_RATE, WARM_UP = 0.01, 0.05
NO_CAP = -1e6  # the depth in a plane that only pads a list

DESCRIPTION = f"""
It gives each heavy atom's solvent-accessible area, for Bondi's radii and a probe of 1.4 Å, and refuses other input.

Each neighbour hides a cap of the atom's sphere. For each of some directions in the atom's own frame, plain geometry
gives the direction's depth in the two caps that cover it most deeply. Near a cap's edge, one small network turns the
two depths into the share of the direction's weight that is exposed. So it is point sampling with a learned, soft edge:
the directions, their weights and widths, and the network are learned, from atoms' exact areas alone.

In training, {UNFOLDED:.0%} of the structures are partly or wholly unfolded, and {SHAKEN:.0%} are shaken by {SHAKE} Å.
"""


@dataclass(frozen=True)
class Neural(Model):
    name = MODEL
    item = "atom"
    description = DESCRIPTION
    epochs = 2
    chunk_atoms = 50_000
    averaging = 0.99

    directions: int = 128  # a multiple of 32
    width: int = 16  # of the network's hidden layer

    def network(self) -> Network:
        return Network(self.directions, self.width)

    def batches(self, examples: Sequence[Example], rng: Generator) -> Iterator[Batch]:
        planes, spheres, areas = [], [], []
        for example in (_varied(each, rng) for each in examples):
            grown = torch.tensor(example.radii + PROBE)
            for each in surroundings(torch.tensor(example.xyz), grown, BATCH):
                planes.append(each.planes)
                spheres.append(4 * math.pi * grown[each.atoms].float().square())
                areas.append(torch.tensor(example.areas[each.atoms.numpy()], dtype=torch.float32))
        most = max(each.shape[1] for each in planes)
        columns = {
            "planes": torch.cat([_padded(each, most) for each in planes]),
            "spheres": torch.cat(spheres),
            "areas": torch.cat(areas),
        }
        order = torch.from_numpy(rng.permutation(len(columns["areas"])))
        for atoms in order.tensor_split(math.ceil(len(order) / BATCH)):
            yield {name: column[atoms] for name, column in columns.items()}

    def loss(self, network: torch.nn.Module, batch: Batch, done: float) -> torch.Tensor:
        predicted, exact = network(batch["planes"]) * batch["spheres"], batch["areas"]
        return smooth_l1_loss(predicted, exact, beta=SMOOTHING) + AGAINST_BIAS * (predicted - exact).mean().square()

    def rate(self, done: float) -> float:
        return PEAK_RATE * min((done + 1e-3) / WARM_UP, 1 - done)

    def optimizers(self, network: torch.nn.Module) -> Sequence[torch.optim.Optimizer]:
        # A short memory, or the large gradients of the first steps would slow the next thousand.
        return [torch.optim.Adam(network.parameters(), betas=(0.9, 0.97), fused=True)]

    def compare(self, network: Network, example: Example) -> tuple[Floats, Floats]:
        if device_of(network).type == "cpu":
            return tuned_areas(network, table_of(network), example.xyz, example.radii)[0], example.areas
        return plain_areas(network, example.xyz, example.radii, 8 * BATCH)[0].numpy(force=True), example.areas


def _varied(example: Example, rng: Generator) -> Example:
    luck = rng.random()
    if luck < SHAKEN:
        return example.moved(example.xyz + rng.normal(0, SHAKE, example.xyz.shape))
    if luck < SHAKEN + UNFOLDED:
        with suppress(ValueError):  # it has no protein's backbone
            return example.moved(unfolded(example, min(rng.uniform(0, 2), 1), int(rng.integers(2**63))))
    return example


def _padded(planes: torch.Tensor, count: int) -> torch.Tensor:
    padded = pad(planes, (0, 0, 0, count - planes.shape[1]))
    padded[:, planes.shape[1] :, 3] = NO_CAP
    return padded

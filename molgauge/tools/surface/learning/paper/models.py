"""The paper's model of atoms, and its model of Cα traces."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from molgauge.formats.amino_acids import NAMES
from molgauge.implementations.surface.cpu.descriptor import descriptors, environments
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.descriptor import COLUMNS, MOST_NEIGHBOURS
from molgauge.tools.surface.learning.corpus import Corpus
from molgauge.tools.surface.learning.examples import PROBE, Example
from molgauge.tools.surface.learning.model import Batch, Model, device_of
from molgauge.tools.surface.learning.paper import protocol
from molgauge.tools.surface.learning.paper.network import Network
from molgauge.tools.surface.learning.sampling import about
from molgauge.tools.surface.radii import BONDI

Inputs = dict[str, NDArray[Any]]  # the network's arguments, with a row for each item

NUMBERS = MOST_NEIGHBOURS * COLUMNS
IN_FLOAT32_FROM = 0.94  # of the training
ITEMS_AT_ONCE = 4096  # in prediction
SOURCE = "It follows the paper of Feng, Ma, Cheng and Wang (Nanjing University), and is for studying that paper."
JUMPS = "Its answer jumps where two neighbours change places, and differs for a mirror image."


@dataclass(frozen=True)
class _Paper(Model):
    epochs = protocol.EPOCHS
    batch: ClassVar[int]

    sum_loss: bool = True  # False leaves the mean squared error alone
    l2: float = 1e-6  # times the sum of the squared weights

    @abstractmethod
    def labelled(self, example: Example) -> tuple[Inputs, Floats]:
        """Return the inputs and the exact areas of a structure's items."""

    def initialise(self, network: Any, train: Corpus) -> None:
        pooled = self._pooled(list(about(train, self.chunk_atoms)))
        if not len(pooled["areas"]):
            raise ValueError(f"the training structures have no {self.item} that {self.name} gives an area to")
        network.adapt(torch.from_numpy(pooled["numbers"]), torch.from_numpy(pooled["areas"]))

    def batches(self, examples: Sequence[Example], rng: Generator) -> Iterator[Batch]:
        pooled = self._pooled(examples)
        if count := len(pooled["areas"]):
            for rows in np.array_split(rng.permutation(count), max(round(count / self.batch), 1)):
                yield {name: column[rows] for name, column in pooled.items()}

    def loss(self, network: torch.nn.Module, batch: Batch, done: float) -> torch.Tensor:
        # bfloat16's rounding of the weights can shift every total by 0.3%. The sum loss must see them as they are kept.
        with torch.autocast(batch["areas"].device.type, enabled=False) if done >= IN_FLOAT32_FROM else nullcontext():
            errors = network(batch["numbers"], batch.get("types")) - batch["areas"]
        share = protocol.share_of_sum(done) if self.sum_loss else 0.0
        return (1 - share) * errors.square().mean() + share * errors.sum().abs()

    def rate(self, done: float) -> float:
        return protocol.rate(done)

    def optimizers(self, network: Any) -> Sequence[torch.optim.Optimizer]:
        # Adam's weight decay is added to the gradient, so it is the L2 term of the loss, without its cost.
        weights = [layer.weight for layer in network.layers]
        rest = [each for each in network.parameters() if not any(each is weight for weight in weights)]
        return [torch.optim.Adam([{"params": weights, "weight_decay": 2 * self.l2}, {"params": rest}], fused=True)]

    def compare(self, network: torch.nn.Module, example: Example) -> tuple[Floats, Floats]:
        inputs, areas = self.labelled(example)
        return _predicted(network, inputs), areas

    def badness(self, scores: Mapping[str, float]) -> float:
        """Count the totals too, or weights from before the sum loss takes hold could win by a hair."""
        return scores["mae"] + scores["protein_error"]

    def _pooled(self, examples: Sequence[Example]) -> Inputs:
        parts = [inputs | {"areas": areas.astype(np.float32)} for inputs, areas in map(self.labelled, examples)]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


@dataclass(frozen=True)
class PaperAtoms(_Paper):
    name = "paper"
    item = "atom"
    batch = protocol.ATOMS_IN_BATCH
    description = f"Seven sigmoid layers, from an atom's radius and its 56 nearest neighbours. {SOURCE} {JUMPS}"

    def network(self) -> Network:
        return Network(NUMBERS + 1, largest=4 * math.pi * (max(BONDI.values()) + PROBE) ** 2)

    def labelled(self, example: Example) -> tuple[Inputs, Floats]:
        return _of_atoms(example.xyz, example.radii), example.areas

    def areas(self, network: torch.nn.Module, xyz: ArrayLike, radii: ArrayLike) -> Floats:
        """Return each heavy atom's area in Å², for Bondi's radii and a probe of 1.4 Å."""
        return _predicted(network, _of_atoms(xyz, radii))


@dataclass(frozen=True)
class PaperResidues(_Paper):
    name = "paper-calpha"
    item = "residue"
    batch = protocol.RESIDUES_IN_BATCH
    description = f"Seven sigmoid layers, from a residue's type and its 56 nearest Cα within 18 Å. {SOURCE} {JUMPS}"

    dropout: float = 0.02

    def network(self) -> Network:
        # A lone tryptophan, the largest residue, has under 400 Å².
        return Network(NUMBERS, largest=400.0, typed=MOST_NEIGHBOURS + 1, types=len(NAMES), dropout=self.dropout)

    def labelled(self, example: Example) -> tuple[Inputs, Floats]:
        xyz, types, areas = example.trace()
        return _of_trace(xyz, types), areas

    def areas(self, network: torch.nn.Module, ca_xyz: Floats, residue_types: NDArray[np.int64]) -> Floats:
        """Return each whole residue's area in Å²."""
        return _predicted(network, _of_trace(ca_xyz, residue_types))


def _of_trace(xyz: Floats, types: NDArray[np.int64]) -> Inputs:
    # Two spheres of half the reach meet within the reach.
    found = environments(xyz, np.full(len(xyz), BONDI["C"]), protocol.REACH / 2 - BONDI["C"], threads=1)
    from_one = np.append(types + 1, 0)  # so that no neighbour, -1, gets the type 0
    typed = np.column_stack([types + 1, from_one[found.atoms]])
    return {"numbers": found.rows.reshape(-1, NUMBERS).astype(np.float32), "types": typed}


def _of_atoms(xyz: ArrayLike, radii: ArrayLike) -> Inputs:
    rows = descriptors(xyz, radii, PROBE, threads=1).reshape(-1, NUMBERS)
    return {"numbers": np.concatenate([rows, np.reshape(radii, (-1, 1))], axis=1, dtype=np.float32)}


@torch.no_grad()
def _predicted(network: torch.nn.Module, inputs: Inputs) -> Floats:
    pieces = (torch.from_numpy(column).split(ITEMS_AT_ONCE) for column in inputs.values())
    areas = [network(*(each.to(device_of(network)) for each in piece)) for piece in zip(*pieces, strict=True)]
    return torch.cat(areas).double().numpy(force=True)

"""The shipped Cα model, as the trainer takes it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch.nn import functional

from molgauge.implementations.surface.calpha.geometry import Graph, graph
from molgauge.reference.arrays import Floats
from molgauge.tools.surface.learning.calpha import lessons
from molgauge.tools.surface.learning.calpha.network import Trainable
from molgauge.tools.surface.learning.examples import Example
from molgauge.tools.surface.learning.model import Batch, Model, device_of

WARM_UP = 0.02  # of the training
SETTLING = 0.12  # the last part, in which dropout fades: it would leave a bias in the totals
ROBUST = (
    15.0  # Å²: a larger error counts in proportion, not squared, since missing atoms make some labels far too small
)
RANGES = {
    **{"width": (1, 2048), "pair_width": (1, 1024), "stages": (1, 16), "layers": (1, 16), "batch": (1, 100_000)},
    **{"dropout": (0, 0.4), "peak_rate": (0, 1), "decay": (0, 10), "total_weight": (0, 100)},
}


@dataclass(frozen=True)
class ResidueModel(Model):
    name = "calpha"
    item = "residue"
    description = """
It gives each residue's solvent-accessible area from Cα coordinates and residue types alone. It is a graph network that
finds the chains and their direction from the geometry, guesses where the side chains are, and passes messages between
neighbours. Turning, shifting or reordering the residues changes nothing but round-off; a mirror image is another input.

It learns from the structures below, and from copies with gaps, cut down, unfolded or slightly shaken. It sees no ligand
or nucleic acid, and cannot tell which atoms a structure lacks, or which way an exposed side chain happens to point.
"""
    epochs = 30
    chunk_atoms = 50_000
    averaging = 0.998
    largest_gradient = 2.0
    half = True

    width: int = 160
    pair_width: int = 64
    stages: int = 3
    layers: int = 2  # in each stage
    dropout: float = 0.1
    batch: int = 800  # residues, at least
    peak_rate: float = 0.003
    decay: float = 0.15
    total_weight: float = 0.3

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            low, high = RANGES[name]
            if not low <= value <= high:
                raise ValueError(f"{name} must be from {low} to {high}, not {value}")

    def network(self) -> Trainable:
        return Trainable(self.width, self.pair_width, self.stages, self.layers)

    def batches(self, examples: Sequence[Example], rng: Generator) -> Iterable[Batch]:
        return lessons.batches(examples, rng, self.batch)

    def loss(self, network: Trainable, batch: Batch, done: float) -> torch.Tensor:
        dropout = self.dropout * min(1.0, (1 - done) / SETTLING)
        said = network.outputs(Graph(*(batch[name] for name in Graph._fields)), batch["trust"], dropout)
        with torch.autocast(device_of(network).type, enabled=False):
            errors = (said.areas - batch["areas"]) * batch["real"]
            # Errors that add up matter most: those of a neighbourhood, and of a whole structure.
            patches = (errors + (errors[batch["neighbours"]] * batch["weights"]).sum(1)) / 5
            sizes = batch["members"].sum(1)
            totals = _robust(batch["members"] @ errors / sizes.sqrt()) @ batch["members"]
            areas = _robust(errors) + self.total_weight * (_robust(patches) + totals)
            areas = areas + 0.5 * _robust(said.parts - batch["parts"]).sum(1)
            misses = ((torch.stack(said.points) - batch["points"]).square().sum(-1) + 0.04).sqrt() * batch["known"]
            votes = functional.binary_cross_entropy_with_logits(said.votes, batch["forward"], reduction="none")
            return (areas / 10 + misses.sum(-1).mean(0) / 3 + votes / 3) @ batch["real"] / self.batch

    def rate(self, done: float) -> float:
        return self.peak_rate * min(0.02 + done / WARM_UP, 1.0, 1.25 * (1 - done) + 0.01)

    def optimizers(self, network: Trainable) -> Sequence[torch.optim.Optimizer]:
        hidden = {name for name, each in network.items() if each.ndim == 2 and min(each.shape) > 21}
        matrices, rest = ([each for name, each in network.items() if (name in hidden) == way] for way in (True, False))
        muon = [torch.optim.Muon(matrices, weight_decay=self.decay, adjust_lr_fn="match_rms_adamw")] if matrices else []
        return [*muon, torch.optim.Adam(rest, betas=(0.9, 0.99), fused=True)]

    def compare(self, network: Trainable, example: Example) -> tuple[Floats, Floats]:
        xyz, types, areas = example.trace()
        if not len(areas):
            return areas, areas
        tensors = (torch.as_tensor(each, device=device_of(network)) for each in graph(xyz, types)[0])
        return network.outputs(Graph(*tensors)).areas.numpy(force=True).astype(np.float64), areas

    def badness(self, scores: Mapping[str, float]) -> float:
        """Count the errors of residues and of totals alike: each as a share of its usual size."""
        return scores["mae"] / 10 + scores["protein_error"] / 1.5


def _robust(errors: torch.Tensor) -> torch.Tensor:
    return functional.smooth_l1_loss(errors, torch.zeros_like(errors), reduction="none", beta=ROBUST)

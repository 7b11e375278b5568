"""What a model supplies to the trainer.

    @dataclass(frozen=True)
    class Mine(Model):
        name = "mine"          # no annotation: these are not settings
        item = "atom"
        width: int = 64        # settings: numbers, text or booleans, with defaults. They are stored with the weights

        def network(self): ...
        def batches(self, examples, rng): ...
        def loss(self, network, batch, done): ...
        def rate(self, done): ...
        def compare(self, network, example): ...

`molgauge.tools.surface.learning.trainer.train(Mine(), corpus.split(), folder)` trains it, and `Mine.load(folder)` gives
the model and its network back. Add it to `molgauge.catalog.models` for `molgauge train`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, ClassVar, Self

import torch
from numpy.random import Generator
from numpy.typing import NDArray

from molgauge.formats.weights import read_weights
from molgauge.reference.arrays import Floats
from molgauge.tools.surface.learning.corpus import Corpus
from molgauge.tools.surface.learning.examples import Example

Batch = Mapping[str, Any]  # NumPy arrays or tensors, which reach `loss` as tensors on the device; the rest as it is


@dataclass(frozen=True)
class Model(ABC):
    name: ClassVar[str]
    item: ClassVar[str]  # what it gives an area to: "atom" or "residue"
    description: ClassVar[str] = ""  # for the model card, in Markdown: what it is, and its limits
    epochs: ClassVar[float] = 10  # unless a number, or a time, is asked for
    # Structures are shuffled, and taken in chunks of about this many atoms. Only one chunk's batches are in memory, and
    # checkpoints, validation and the end of the time all fall between chunks.
    chunk_atoms: ClassVar[int] = 100_000
    averaging: ClassVar[float] = 0.0  # the decay, for each step, of a moving average of the weights, which is kept
    largest_gradient: ClassVar[float] = 0.0  # the norm that it is clipped to, if any
    half: ClassVar[bool] = False  # whether parameters are stored as float16

    @abstractmethod
    def network(self) -> torch.nn.Module:
        """Build it from the settings alone. The trainer has seeded PyTorch."""

    def initialise(self, network: torch.nn.Module, train: Corpus) -> None:  # noqa: B027
        """Fill in what comes from the data, such as buffers that standardise inputs. It is still on the CPU."""

    @abstractmethod
    def batches(self, examples: Sequence[Example], rng: Generator) -> Iterable[Batch]:
        """Turn one chunk into batches. For an exact resume, keep no state, and draw only from `rng` and PyTorch."""

    @abstractmethod
    def loss(self, network: torch.nn.Module, batch: Batch, done: float) -> torch.Tensor:
        """Return one number. `done` runs from 0 to 1 over the training. On request this runs under autocast."""

    @abstractmethod
    def rate(self, done: float) -> float:
        """Return the learning rate. A group of parameters with the key `scale` gets that multiple of it."""

    def optimizers(self, network: torch.nn.Module) -> Sequence[torch.optim.Optimizer]:
        return [torch.optim.Adam(network.parameters(), fused=True)]

    @abstractmethod
    def compare(self, network: torch.nn.Module, example: Example) -> tuple[Floats, Floats]:
        """Return the predicted and the exact area of each item. The network is in evaluation mode; see `device_of`."""

    def badness(self, scores: Mapping[str, float]) -> float:
        """Return what the best weights have least of, from the validation scores: see the module `scoring`."""
        return scores["mae"]

    def arrays(self, network: torch.nn.Module) -> dict[str, NDArray[Any]]:
        """Return the network's state as it is stored."""
        halved = dict(network.named_parameters()) if self.half else {}
        state = network.state_dict().items()
        return {name: (each.half() if name in halved else each).numpy(force=True).copy() for name, each in state}

    def restored(self, arrays: Mapping[str, NDArray[Any]]) -> torch.nn.Module:
        """Return a network with that state, on the CPU and in evaluation mode."""
        with torch.random.fork_rng(devices=[]):
            network = self.network()
        network.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
        return network.eval()

    @classmethod
    def load(cls, path: str | PathLike[str]) -> tuple[Self, torch.nn.Module]:
        """Read a file of weights, or a trained model's folder."""
        weights = read_weights(path, cls.name)
        try:
            model = cls(**weights.settings)
            return model, model.restored(weights.arrays)
        except (TypeError, RuntimeError) as error:
            raise ValueError(f"the weights in {path} do not fit this version of {cls.name}: {error}") from None


def device_of(network: torch.nn.Module) -> torch.device:
    return next(network.parameters()).device

"""The study's trainings, fitted into its budget."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch

from molgauge.declare.run import Run
from molgauge.formats.weights import read_weights
from molgauge.implementations.vectors import FEATURES
from molgauge.tools.surface.learning.corpus import Corpus, Split
from molgauge.tools.surface.learning.model import Model
from molgauge.tools.surface.learning.paper.protocol import EPOCHS
from molgauge.tools.surface.learning.sampling import about
from molgauge.tools.surface.learning.trainer import Plan, train

PROBE_ATOMS = 100_000  # a training this short shows the pace
FEWEST_EPOCHS = 0.001
WATCHED_ATOMS = 100_000  # of the validation groups, scored while a network trains


@dataclass
class Trainer:
    """With a `budget`, a training gets the epochs that its share pays for. Without, it gets `epochs`."""

    run: Run
    split: Split
    seed: int
    budget: float | None  # seconds of processor time
    epochs: float = EPOCHS
    paces: dict[str, float] = field(default_factory=dict)  # by model: seconds for each atom of the training structures
    rows: dict[str, dict[str, Any]] = field(default_factory=dict)  # one for each training
    histories: dict[str, list[dict[str, float]]] = field(default_factory=dict)
    spent: float = 0.0

    def __post_init__(self) -> None:
        # A run without a budget is short, and must give the same numbers on any machine.
        self.device = "cuda" if self.budget and torch.cuda.is_available() else "cpu"
        has_bfloat16 = torch.cuda.is_bf16_supported(False) if self.device == "cuda" else "+avx512bf16" in FEATURES
        self.bfloat16 = bool(self.budget) and has_bfloat16

    def epochs_for(self, model: Model, corpus: Corpus, share: float) -> float:
        """Return the epochs, up to the paper's, that this share of the budget's rest pays for."""
        if self.budget is None:
            return self.epochs
        if model.name not in self.paces:
            self._fit(f"the pace of {model.name}", model, about(self.split.train, PROBE_ATOMS), 1, 1, _silent)
        affordable = share * (self.budget - self.spent) / self.paces[model.name] / corpus.atoms.sum()
        return float(min(EPOCHS, max(round(affordable, 3), FEWEST_EPOCHS)))

    def trained(
        self, name: str, model: Model, corpus: Corpus, epochs: float, span: tuple[float, float], validations: int = 1
    ) -> torch.nn.Module:
        """Train, or resume, and return the network. `span` is the part of the study's progress that this takes."""

        def progress(activity: str, done: float) -> None:
            self.run.progress(f"{name}: {activity}", span[0] + done * (span[1] - span[0]))

        found = self._fit(name, model, corpus, epochs, validations, progress)
        self.histories[name] = found["history"]
        self.rows[name] = {
            "items": corpus.size[f"{model.item}s"],
            "epochs": found["history"][-1]["epochs"],
            "steps": found["steps"],
            "CPU-seconds": round(found["cpu_seconds"]),
            "on": f"{self.device}, {'bfloat16' if self.bfloat16 else 'float32'}",
        }
        return model.restored(read_weights(self.run.folder(name)).arrays).to(self.device)

    def paid(self, name: str, compute: Callable[[], Any]) -> Any:
        """Run a step, and count its time against the budget, even when a resumed run skips it."""

        def timed() -> tuple[Any, float]:
            start = time.process_time()
            return compute(), time.process_time() - start

        value, seconds = self.run.step(name, timed)
        self.spent += seconds
        return value

    def _fit(
        self, name: str, model: Model, corpus: Corpus, epochs: float, validations: int, progress: Callable[..., None]
    ) -> dict[str, Any]:
        watched = about(self.split.validation, WATCHED_ATOMS if validations > 1 else 1)
        split = self.split._replace(train=corpus, validation=watched)
        plan = Plan(epochs=epochs, seed=self.seed, bfloat16=self.bfloat16, validations=validations)
        found = self.run.step(
            name, lambda: dict(train(model, split, self.run.folder(name), plan, self.device, progress=progress).about)
        )
        self.spent += found["cpu_seconds"]
        self.paces[model.name] = found["cpu_seconds"] / found["history"][-1]["epochs"] / corpus.atoms.sum()
        return found


def _silent(activity: str, done: float) -> None:
    pass

"""One trainer for every model.

    weights = train(model, corpus.split(), Path("out"), Plan(minutes=10, bfloat16=True))
    weights.about["validation"], weights.about["history"]

Each epoch shuffles the training structures and cuts them into chunks. All that is random in a chunk comes from the
seed, the epoch and the chunk's number, so a checkpoint between two chunks resumes exactly. The same call resumes, or
returns at once if the training has ended. Add `test=True`, then or later, to score the test groups, just once.

The folder gets the best weights on the validation groups so far, their model card, `model.json` and the checkpoint.
"""

import fcntl
import json
import math
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from molgauge.atomic import write_atomically
from molgauge.formats.weights import WEIGHTS, Weights, read_weights, write_weights
from molgauge.tools.surface.learning.card import CARD, card
from molgauge.tools.surface.learning.checkpoint import CHECKPOINT, State
from molgauge.tools.surface.learning.corpus import Corpus, Progress, Split, quietly
from molgauge.tools.surface.learning.model import Batch, Model, device_of
from molgauge.tools.surface.learning.scoring import score

MANIFEST, MANIFEST_VERSION = "model.json", 1
SECONDS_BETWEEN_CHECKPOINTS = 60.0


@dataclass(frozen=True)
class Plan:
    """The schedule runs to whichever of `epochs` and `minutes` comes first. With neither, the model's own epochs."""

    epochs: float | None = None
    minutes: float | None = None  # by the clock, over all sittings. A schedule led by time is not repeatable
    seed: int = 0  # of the first weights and of the batches
    bfloat16: bool = False  # faster only on hardware that has it
    validations: int = 10  # evenly spaced; the last is at the end

    def __post_init__(self) -> None:
        for name in "epochs", "minutes", "validations":
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise ValueError(f"{name} must be above 0 and finite, not {value}")
        if self.seed < 0:
            raise ValueError(f"the seed must be 0 or more, not {self.seed}")


def train(
    model: Model,
    split: Split,
    out: Path,
    plan: Plan | None = None,
    device: str = "cpu",
    test: bool = False,
    command: str = "",
    progress: Progress = quietly,
) -> Weights:
    """Train into the folder `out`, and return the best weights. `command` is quoted in the model card."""
    require_device(device)
    plan = plan or Plan()
    if plan.epochs is None and plan.minutes is None:
        plan = replace(plan, epochs=model.epochs)
    sides = {name: side.size for name, side in split._asdict().items()}
    data = {**sides, "grouping": split.train.grouping, "digest": split.train.digest}
    task = {"model": model.name, **asdict(model), **asdict(plan), "data": data}
    task = json.loads(json.dumps(task))  # as a checkpoint gives it back
    with occupied(out), torch.random.fork_rng(devices=[device] if device != "cpu" else []):
        run = _Run(model, split, out, plan, task, {"command": command, "device": device}, progress)
        run.finish()
        weights = read_weights(out)
        if test and "test" not in weights.about:
            progress("scoring the test groups", 1.0)
            scores = score(model, model.restored(weights.arrays).to(device), split.test)
            weights = replace(weights, about={**weights.about, "test": scores})
            _publish(model, weights, out)
    return weights


def require_device(device: str) -> None:
    if not re.fullmatch(r"cpu|cuda(:\d+)?", device):
        raise ValueError(f"the device is cpu, cuda or cuda:NUMBER, not {device!r}")
    if device != "cpu" and int(device[5:] or 0) >= (count := torch.cuda.device_count()):
        raise ValueError(f"there is no device {device}: PyTorch {torch.__version__} finds {count} CUDA devices")


class _Run:
    def __init__(
        self,
        model: Model,
        split: Split,
        out: Path,
        plan: Plan,
        task: dict[str, Any],
        notes: dict[str, str],
        progress: Progress,
    ) -> None:
        self.model, self.split, self.out, self.plan, self.task = model, split, out, plan, task
        self.notes, self.progress = notes, progress
        self.epoch_atoms = int(split.train.atoms.sum())
        stored = _checkpoint_of(task, out)
        torch.default_generator.manual_seed(plan.seed)
        network = model.network()
        if not stored:
            model.initialise(network, split.train)
        self.state = State(model, network.to(notes["device"]))
        if stored:
            self.state.restore(stored)
        self.at = self.state.position
        self.start, self.cpu_start = time.monotonic() - self.at.seconds, time.process_time() - self.at.cpu_seconds
        if not stored:
            self._save()

    def finish(self) -> None:
        at, saved = self.at, time.monotonic()
        if self._validated == 1 and not (self.out / WEIGHTS).is_file():
            self._publish()
        while self._validated < 1:
            chunks = _chunks(
                self.split.train, self.model.chunk_atoms, np.random.default_rng([self.plan.seed, at.epoch])
            )
            while at.chunk < len(chunks) and self._validated < 1:
                self._learn(chunks[at.chunk])
                at.chunk += 1
                done, marks = self._done(at.atoms), self.plan.validations
                if due := int(done * marks) > int(self._validated * marks):
                    self._validate(done)
                if due or time.monotonic() - saved > SECONDS_BETWEEN_CHECKPOINTS:
                    self._save()
                    saved = time.monotonic()
            at.epoch, at.chunk = at.epoch + 1, 0

    @property
    def _validated(self) -> float:
        return self.at.history[-1]["done"] if self.at.history else 0.0

    def _done(self, atoms: float) -> float:
        by_epochs = atoms / self.epoch_atoms / (self.plan.epochs or math.inf)
        by_time = (time.monotonic() - self.start) / 60 / (self.plan.minutes or math.inf)
        return min(1.0, max(by_epochs, by_time))

    def _learn(self, chunk: Corpus) -> None:
        at, atoms = self.at, int(chunk.atoms.sum())
        rng = np.random.default_rng([self.plan.seed, at.epoch, at.chunk + 1])
        torch.manual_seed(int(rng.integers(2**63)))
        batches = list(self.model.batches(list(chunk), rng))
        self.state.network.train()
        latest = f", validation MAE {at.history[-1]['mae']:.3g} Å²" if at.history else ""
        total = torch.zeros((), device=device_of(self.state.network))
        for number, batch in enumerate(batches):
            done = self._done(at.atoms + atoms * number / len(batches))
            self.progress(f"epoch {at.epoch + 1}, step {at.steps + 1}{latest}", done)
            total += self._step(batch, done)
        if not total.isfinite():
            raise ValueError(f"training diverged in epoch {at.epoch + 1}: the loss is {total.item()}")
        at.atoms += atoms
        at.losses = [at.losses[0] + total.item(), at.losses[1] + len(batches)]

    def _step(self, batch: Batch, done: float) -> torch.Tensor:
        model, state, device = self.model, self.state, device_of(self.state.network)
        tensors = {
            name: torch.as_tensor(each, device=device) if isinstance(each, np.ndarray | torch.Tensor) else each
            for name, each in batch.items()
        }
        with torch.autocast(device.type, torch.bfloat16, enabled=self.plan.bfloat16):
            loss = model.loss(state.network, tensors, done)
        state.network.zero_grad()
        loss.backward()
        if model.largest_gradient:
            torch.nn.utils.clip_grad_norm_(state.network.parameters(), model.largest_gradient, foreach=True)
        for optimizer in state.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = model.rate(done) * group.get("scale", 1.0)
            optimizer.step()
        self.at.steps += 1
        if model.averaging:
            # Early on it follows more closely, or a short training would keep its random start.
            _follow(state.averaged, state.network, max(1 - model.averaging, 10 / (9 + self.at.steps)))
        return loss.detach()

    def _validate(self, done: float) -> None:
        model, state, at = self.model, self.state, self.at
        self.progress("validating", done)
        arrays = model.arrays(state.averaged)
        scores = score(model, model.restored(arrays).to(device_of(state.network)), self.split.validation)
        if not math.isfinite(model.badness(scores)):
            raise ValueError(f"training diverged in epoch {at.epoch + 1}: its predictions are not finite")
        if all(model.badness(scores) < model.badness(row) for row in at.history):
            state.best = arrays
        loss, at.losses = at.losses[0] / max(1, at.losses[1]), [0.0, 0.0]
        at.history.append({"done": done, "epochs": at.atoms / self.epoch_atoms, "loss": loss, **scores})
        self._publish()

    def _publish(self) -> None:
        at = self._timed()
        about = {
            **self.notes,
            "plan": asdict(self.plan),
            "data": self.task["data"],
            "torch": torch.__version__,
            "parameters": sum(each.numel() for each in self.state.network.parameters()),
            **{name: getattr(at, name) for name in ("steps", "seconds", "cpu_seconds", "history")},
            "validation": min(at.history, key=self.model.badness),
        }
        _publish(self.model, Weights(self.model.name, asdict(self.model), self.state.best, about), self.out)

    def _save(self) -> None:
        self._timed()
        self.state.save(self.out / CHECKPOINT, self.task)

    def _timed(self) -> Any:
        self.at.seconds, self.at.cpu_seconds = time.monotonic() - self.start, time.process_time() - self.cpu_start
        return self.at


def _chunks(corpus: Corpus, atoms: int, rng: np.random.Generator) -> list[Corpus]:
    """Shuffle the structures, and cut them into equal parts of about that many atoms."""
    order, total = rng.permutation(len(corpus)), corpus.atoms.sum()
    part = (np.cumsum(corpus.atoms[order]) - 1) * math.ceil(total / atoms) // total
    return [corpus.subset(each) for each in np.split(order, np.flatnonzero(np.diff(part)) + 1)]


@torch.no_grad()
def _follow(averaged: torch.nn.Module, network: torch.nn.Module, weight: float) -> None:
    for old, new in zip(averaged.parameters(), network.parameters(), strict=True):
        old.lerp_(new, weight)
    for old, new in zip(averaged.buffers(), network.buffers(), strict=True):
        old.copy_(new)


def _checkpoint_of(task: Mapping[str, Any], out: Path) -> Weights | None:
    """Return the checkpoint to resume from, if any. Never let one training overwrite another."""
    if not (out / CHECKPOINT).exists():
        for name in WEIGHTS, CARD, MANIFEST:
            if (out / name).exists():
                raise ValueError(f"{out} has a {name} already, and no checkpoint to resume from: name another folder")
        return None
    stored = read_weights(out / CHECKPOINT)
    earlier = stored.about.get("task", {})
    for key, value in task.items():
        if earlier.get(key) != value:
            what = "other data, or another split" if key == "data" else f"{key} {earlier.get(key)}, not {value}"
            raise ValueError(f"{out} holds a training with {what}: repeat its command, or name another folder")
    return stored


def _publish(model: Model, weights: Weights, out: Path) -> None:
    write_weights(out / WEIGHTS, weights)
    write_atomically(out / CARD, card(weights, model.item, model.description))
    manifest = {"version": MANIFEST_VERSION, "model": model.name, "settings": weights.settings, **weights.about}
    write_atomically(out / MANIFEST, json.dumps(manifest, indent=1) + "\n")


@contextmanager
def occupied(out: Path) -> Iterator[None]:
    out.mkdir(parents=True, exist_ok=True)
    with (out / ".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(f"another training is running in {out}") from None
        yield

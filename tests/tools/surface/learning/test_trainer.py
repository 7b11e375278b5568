import json
from dataclasses import dataclass

import numpy as np
import pytest

from molgauge.formats.weights import read_weights
from molgauge.tools.surface.learning.corpus import bundled_corpus

torch = pytest.importorskip("torch")

from molgauge.tools.surface.learning import trainer  # noqa: E402
from molgauge.tools.surface.learning.model import Model  # noqa: E402
from molgauge.tools.surface.learning.scoring import score  # noqa: E402
from molgauge.tools.surface.learning.trainer import Plan, train  # noqa: E402


def features(example):
    outward = np.linalg.norm(example.xyz - example.xyz.mean(axis=0), axis=1)
    return np.c_[outward / outward.mean() - 1, np.char.str_len(example.atom_names) - 2].astype(np.float32)


@dataclass(frozen=True)
class Toy(Model):
    name, item, chunk_atoms, averaging, largest_gradient = "toy", "atom", 10_000, 0.9, 5.0
    speed: float = 0.05

    def network(self):
        return torch.nn.Sequential(torch.nn.Linear(2, 8), torch.nn.ReLU(), torch.nn.Dropout(0.1), torch.nn.Linear(8, 1))

    def batches(self, examples, rng):
        for example in examples:
            rows = rng.integers(len(example.xyz), size=200)
            yield {"x": features(example)[rows], "y": example.areas[rows].astype(np.float32)}

    def loss(self, network, batch, done):
        return (network(batch["x"])[:, 0] - batch["y"]).abs().mean()

    def rate(self, done):
        return self.speed * (1 - done)

    def compare(self, network, example):
        return network(torch.from_numpy(features(example)))[:, 0].double().numpy(), example.areas


PLAN = Plan(epochs=3, validations=4)


@pytest.fixture(scope="module")
def split():
    return bundled_corpus().split()


@pytest.fixture(scope="module")
def trained(split, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained")
    train(Toy(), split, out, PLAN, command="the command")
    return out


def test_it_learns_and_keeps_the_best_on_validation(split, trained):
    about = read_weights(trained).about
    assert about["steps"] == 3 * len(split.train)
    assert about["history"][-1]["loss"] < about["history"][0]["loss"]
    assert score(*Toy.load(trained), split.validation)["mae"] == min(row["mae"] for row in about["history"])
    assert "    the command" in (trained / "model-card.md").read_text()


@pytest.mark.parametrize("stop", [0.05, 0.4, 0.95])
def test_an_interrupted_training_resumes_exactly(split, trained, tmp_path, monkeypatch, stop):
    def interrupt(activity, done):
        if done > stop:
            raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(Toy(), split, tmp_path, PLAN, progress=interrupt)
    seen = []
    train(Toy(), split, tmp_path, PLAN, progress=lambda activity, done: seen.append(done))
    resumed, whole = (read_weights(out / "checkpoint.npz") for out in (tmp_path, trained))
    assert stop - 0.1 < seen[0] <= stop
    assert resumed.about["position"]["history"] == whole.about["position"]["history"]
    np.testing.assert_equal(resumed.arrays, whole.arrays)


def test_the_test_groups_are_read_only_on_request_and_once(split, tmp_path, monkeypatch):
    scored = []
    monkeypatch.setattr(trainer, "score", lambda *args: scored.append(args[2]) or score(*args))
    assert "test" not in train(Toy(), split, tmp_path, Plan(epochs=1)).about
    assert split.test not in scored
    first, second = (train(Toy(), split, tmp_path, Plan(epochs=1), test=True).about["test"] for _ in range(2))
    assert first == second == json.loads((tmp_path / "model.json").read_text())["test"]
    assert scored.count(split.test) == 1


def test_a_time_budget_ends_the_schedule(split, tmp_path):
    last = train(Toy(), split, tmp_path, Plan(epochs=1e6, minutes=0.003)).about["history"][-1]
    assert last["done"] == 1
    assert last["epochs"] < 1e3


def test_one_training_never_overwrites_another(split, trained, tmp_path):
    before = (trained / "weights.npz").read_bytes()
    with pytest.raises(ValueError, match=r"speed 0\.05, not 0\.1"):
        train(Toy(speed=0.1), split, trained, PLAN)
    with pytest.raises(ValueError, match="other data, or another split"):
        train(Toy(), bundled_corpus().split(1), trained, PLAN)
    assert (trained / "weights.npz").read_bytes() == before
    (tmp_path / "weights.npz").write_bytes(before)
    with pytest.raises(ValueError, match="no checkpoint"):
        train(Toy(), split, tmp_path, PLAN)
    with trainer.occupied(trained), pytest.raises(ValueError, match="another training is running"):
        train(Toy(), split, trained, PLAN)


def test_divergence_is_an_error(split, tmp_path):
    with pytest.raises(ValueError, match="diverged"):
        train(Toy(speed=1e30), split, tmp_path, PLAN)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_it_trains_on_cuda(split, tmp_path):
    from molgauge.tools.surface.learning.calpha.model import ResidueModel

    about = train(ResidueModel(), split, tmp_path, Plan(epochs=5, bfloat16=True), device="cuda").about
    assert about["validation"]["mae"] < 30
    assert score(*ResidueModel.load(tmp_path), split.validation)["mae"] == pytest.approx(
        about["validation"]["mae"], 0.01
    )

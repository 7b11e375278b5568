"""The method `mlp-gradient`: the loss of a network with one hidden ReLU layer, and its gradients."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args, numbers_in, with_arrays
from molgauge.declare.implementation import Implementation, peer
from molgauge.declare.inputs import Domain, InputKind, Tag, Values, input_kind, invalid, with_last
from molgauge.declare.judge import Judge, Measurement
from molgauge.declare.law import Trial, law
from molgauge.declare.method import Method, Workload
from molgauge.declare.results import Parts, shaped, unpacked
from molgauge.declare.shrinking import Fails, fewer_rows
from molgauge.declare.symmetry import Changed, Transform, invariant
from molgauge.reference.arrays import Floats
from molgauge.reference.chain.mlp import loss_and_gradients

NAMES = ("W1", "c1", "W2", "c2")
Weights = Sequence[Floats]


def _read(parts: Parts, weights: Weights, x: Floats, y: Floats) -> Values:
    """Run the loss and all the gradients together."""
    loss, gradients = unpacked(parts, "loss", "gradients")
    named = zip(unpacked(gradients, *(f"d{name}" for name in NAMES)), weights, NAMES, strict=True)
    return numbers_in([shaped(loss, (), "the loss"), *(shaped(part, w.shape, f"d{name}") for part, w, name in named)])


def _starts(weights: Weights) -> list[int]:
    """Where each gradient begins in the result, and where the last one ends."""
    return np.cumsum([1, *(array.size for array in weights)]).tolist()


def _label(index: int, weights: Weights, x: Floats, y: Floats) -> str:
    for name, array, (start, end) in zip(NAMES, weights, pairwise(_starts(weights)), strict=True):
        if start <= index < end:
            return f"d{name}{list(map(int, np.unravel_index(index - start, array.shape)))}"
    return "loss"


class Exact(Judge):
    def round_off(self, args: Args, values: Values) -> Values:
        """Bound the rounding of each sum by the sum of its terms' sizes. At a kink, either slope is right."""
        (w1, c1, w2, c2), x, y = args
        unit = self.accuracy.epsilon * (16 + 4 * np.sqrt(len(x) + sum(w1.shape)))
        before, before_error = x @ w1 + c1, unit * (np.abs(x) @ np.abs(w1) + np.abs(c1))
        hidden, kink = np.maximum(before, 0), np.abs(before) <= before_error
        active = (before > 0) | kink
        miss = np.abs(hidden @ w2 + c2 - y)
        miss_error = (before_error * active) @ np.abs(w2) + unit * (hidden @ np.abs(w2) + np.abs(c2) + np.abs(y))
        slope, slope_error = 2 * miss / len(x), 2 * (miss_error + unit * miss) / len(x)
        back_error = (slope_error * active + slope * kink) * np.abs(w2).T
        loss_error = np.mean(miss_error * (2 * miss + miss_error) + unit * miss**2)
        w2_error = hidden.T @ slope_error + (before_error * active).T @ slope
        return numbers_in([loss_error, np.abs(x).T @ back_error, back_error.sum(axis=0), w2_error, slope_error.sum()])


def network(rng: Generator, rows: int, inputs: int, units: int) -> Args:
    weights = [rng.normal(0, 0.7, shape) for shape in ((inputs, units), units, (units, 1), 1)]
    return weights, rng.normal(size=(rows, inputs)), rng.normal(1, 1, (rows, 1))


def _sized(name: str, tags: Tag, *sizes: tuple[int, int, int]) -> InputKind:
    """Return the kind of input that has these numbers of rows, inputs and hidden units."""
    return InputKind(name, lambda rng, domain: (network(rng, *size) for size in sizes), tags)


small = _sized("small network", Tag.TYPICAL | Tag.REALISTIC, (6, 2, 4), (45, 2, 32), (20, 5, 9))


@input_kind("unusual scales", Tag.EDGE)
def unusual_scales(rng: Generator, domain: Domain) -> Iterator[Args]:
    for first, second, target in (1e-6, 1, 1), (1, 1e-6, 1e-6), (1e3, 1, 1), (1, 1e3, 1e4), (1e-3, 1e-3, 1e-6):
        (w1, c1, w2, c2), x, y = network(rng, 12, 3, 6)
        yield [first * w1, first * c1, second * w2, target * c2], x, target * y
    weights, x, y = network(rng, 12, 3, 6)
    yield weights, 100 * x + 1e3, y + 1e4


@input_kind("dead units, zeros and repeated rows", Tag.EDGE)
def special_values(rng: Generator, domain: Domain) -> Iterator[Args]:
    (w1, c1, w2, c2), x, y = network(rng, 10, 3, 5)
    for weights in [w1, 0 * c1, w2, 0 * c2], [w1, c1 - 50, w2, c2], [w1, c1 + 50, w2, c2], [w1, c1, 0 * w2, c2]:
        yield weights, x, y
    yield [w1, c1, w2, c2], x[[0, 1, 0, 0]], y[[0, 1, 0, 0]]
    yield [w1, c1, w2, c2], x, np.maximum(x @ w1 + c1, 0) @ w2 + c2


@input_kind("on a kink", Tag.DEGENERATE)
def on_a_kink(rng: Generator, domain: Domain) -> Iterator[Args]:
    (w1, c1, w2, c2), x, y = network(rng, 6, 2, 4)
    yield [w1, 0 * c1, w2, c2], x * (np.arange(6) % 2)[:, None], y
    yield [0 * w1, 0 * c1, w2, c2], x, y


@law("central-differences", "Away from kinks, each gradient is the slope of the loss that is returned with it.")
def central_differences(trial: Trial, rng: Generator, weights: Weights, x: Floats, y: Floats) -> Iterator[Measurement]:
    args = weights, x, y
    answer, before = trial(*args), x @ weights[0] + weights[1]
    for layer, start in enumerate(_starts(weights)[:-1]):
        for flat in rng.permutation(weights[layer].size)[:4]:
            # The loss is quadratic in one weight until a unit switches, so a long step is exact.
            pull = np.abs(x[:, flat // before.shape[1]]) if layer == 0 else 1.0
            step = 0.5 if layer > 1 else min(0.5, np.min(np.abs(before[:, flat % before.shape[1]]) / (2 * pull + 1e-9)))
            if step > 1e-6:
                losses, allowed = [], trial.judge.round_off(args, answer)[start + flat]
                for sign in (1, -1):
                    moved = [array.copy() for array in weights]
                    moved[layer].flat[flat] += sign * step
                    losses.append(trial(moved, x, y)[0])
                    allowed += trial.judge.round_off((moved, x, y), answer)[0] / step
                name = _label(start + flat, *args)
                slope, claimed = np.diff(losses[::-1]) / (2 * step), answer[[start + flat]]
                yield Measurement(args, slope, claimed, allowed=np.array([allowed]), labels=[name].__getitem__)


def _reordered(rng: Generator, domain: Domain, weights: Weights, x: Floats, y: Floats) -> Changed:
    order = rng.permutation(len(x))
    return Changed((weights, x[order], y[order]), "with the rows in another order")


def _repeated(rng: Generator, domain: Domain, weights: Weights, x: Floats, y: Floats) -> Changed:
    times = int(rng.integers(2, 4))
    return Changed((weights, np.tile(x, (times, 1)), np.tile(y, (times, 1))), f"with every row {times} times")


def _variations(rng: Generator, domain: Domain, weights: Weights, x: Floats, y: Floats) -> Iterator[tuple[str, Args]]:
    yield "new targets", (weights, x, y + 1)
    yield "new inputs", (weights, x + 1, y)
    for layer, name in enumerate(NAMES):
        yield f"a new {name}", ([array + (position == layer) for position, array in enumerate(weights)], x, y)


def _disguise(rng: Generator, domain: Domain, weights: Weights, x: Floats, y: Floats) -> Changed:
    """Scale the output and the targets, which scales the loss and each gradient."""
    (w1, c1, w2, c2), k, order = weights, rng.uniform(0.5, 1), rng.permutation(len(x))
    factors = np.repeat([k**2, k], [1 + w1.size + c1.size, w2.size + 1])
    return Changed(([w1, c1, k * w2, k * c2], x[order], k * y[order]), "scaled", lambda values: values / factors)


def _shrink(args: Args, still_fails: Fails, worst: int) -> None:
    def fails(args: Args) -> bool:
        return bool(args[1].size and args[0][0].size) and still_fails(args)

    (w1, c1, w2, c2), x, y = fewer_rows(args, (1, 2), fails)
    (units,) = fewer_rows(
        (np.arange(len(c1)),), [0], lambda kept: fails(([w1[:, kept[0]], c1[kept], w2[kept], c2], x, y))
    )
    w1, c1, w2 = w1[:, units], c1[units], w2[units]
    (inputs,) = fewer_rows((np.arange(len(w1)),), [0], lambda kept: fails(([w1[kept], c1, w2, c2], x[:, kept[0]], y)))
    smallest = [w1[inputs], c1, w2, c2], x[:, inputs], y
    for decimals in (0, 1, 2, 4):
        if fails(with_arrays(lambda array: array.round(decimals) + 0.0, smallest)):  # noqa: B023
            return


def _has_kink(weights: Weights, x: Floats, y: Floats) -> bool:
    return not np.all(x @ weights[0] + weights[1])


mlp_gradient = Method(
    "mlp-gradient",
    "Mean squared error of a ReLU network, and its gradients with respect to [W1, c1, W2, c2]",
    reference=loss_and_gradients,
    read=_read,
    label=_label,
    shape=lambda weights, x, y: (_starts(weights)[-1],),
    inputs=(
        small,
        _sized("one row, input or unit", Tag.EDGE, (1, 1, 1), (1, 3, 4), (5, 1, 4), (5, 3, 1)),
        _sized("square arrays", Tag.EDGE, (3, 3, 3), (4, 4, 2), (6, 2, 6), (2, 5, 5)),
        unusual_scales,
        special_values,
        _sized(
            "whole and broken blocks", Tag.EDGE, *((n, 3, 5) for n in (15, 16, 17, 63, 64, 65, 255, 256, 257, 1025))
        ),
        _sized("wide layers", Tag.EDGE, (9, 3, 33), (9, 3, 65), (9, 3, 300), (9, 70, 5), (9, 300, 5)),
        on_a_kink,
        _sized("many rows", Tag.COSTLY | Tag.RACY | Tag.LARGE, (5_303, 4, 16), (70_001, 2, 3)),
        invalid("a NaN input", small, lambda weights, x, y: (weights, with_last(x, np.nan), y)),
        invalid("a NaN weight", small, lambda weights, x, y: ([with_last(weights[0], np.nan), *weights[1:]], x, y)),
        invalid("unequal numbers of rows", small, lambda weights, x, y: (weights, x[:-1], y)),
        invalid("no rows", small, lambda weights, x, y: (weights, x[:0], y[:0])),
    ),
    degenerate=_has_kink,
    laws=[
        central_differences,
        invariant(Transform("row-order", "Reordering the rows does not change the answer.", _reordered)),
        invariant(Transform("repeated-rows", "Repeating all the rows does not change the answer.", _repeated)),
    ],
    variations=_variations,
    disguise=_disguise,
    shrink=_shrink,
    classes={"exact": Exact},
    workloads={
        "network": Workload(
            "two inputs and 32 hidden units", lambda rows: network(np.random.default_rng(0), rows, 2, 32), (45, 10_000)
        )
    },
    starter=Implementation("starter", "molgauge.catalog.chain.starters.mlp_gradient:loss_and_gradients"),
    implementations=(
        Implementation("reference", "molgauge.reference.chain.mlp:loss_and_gradients", role="plain"),
        peer("torch", "molgauge.implementations.chain.peers.torch_autograd:loss_and_gradients", Accuracy()),
    ),
    size=lambda weights, x, y: len(x),
    synonyms={"weights": ("params", "parameters", "theta"), "x": ("inputs", "features"), "y": ("targets", "labels")},
)

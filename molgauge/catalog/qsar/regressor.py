"""The method `regressor`: any model that learns from training rows, and predicts each test row by itself."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from molgauge.catalog.qsar import files
from molgauge.catalog.qsar.sizes import sized
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args
from molgauge.declare.conditioning import allowing_for_conditioning
from molgauge.declare.generic import SMALL, VALID
from molgauge.declare.implementation import Implementation, peer
from molgauge.declare.inputs import Domain, Tag, Values, input_kind, invalid, with_last
from molgauge.declare.judge import Judge, Measurement
from molgauge.declare.law import Trial, law
from molgauge.declare.method import Method, Workload
from molgauge.declare.shrinking import Fails, fewer_rows, rounder_numbers
from molgauge.declare.symmetry import Changed
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar import design
from molgauge.reference.qsar.bilinear import curve
from molgauge.reference.qsar.regressor import least_squares

NOISE = 0.2
SPARE_ROWS = 5  # beyond one for each column; with fewer, a model may refuse


class Exact(Judge):
    def round_off(self, args: Args, values: Values) -> Values:
        """A batch's size may change the order of a model's sums, whose terms may be far larger than their total."""
        relative = (2**10 if self.accuracy.float32 else 2**20) * self.accuracy.epsilon
        return relative * (np.abs(values) + np.abs(args[1]).max())


def _activity(x: Floats) -> Floats:
    """A peak in the first column, which is like log P, with a slope in the second and a product of the next two."""
    return (
        curve(x[:, 0], 0.9, 1.6, -3, 4) + 0.8 * x[:, 1:2].sum(axis=1) + 0.3 * x[:, 2:4].prod(axis=1) * (x.shape[1] > 3)
    )


def table(rng: Generator, train: int, columns: int, test: int) -> Args:
    x = rng.normal(size=(train + test, columns))
    x[:, 0] = rng.uniform(-1, 6, len(x))
    return x[:train], _activity(x[:train]) + rng.normal(0, NOISE, train), x[train:]


def _true_activities(x_train: Floats, y_train: Floats, x_test: Floats) -> Values | None:
    return _activity(x_test) if np.abs(y_train - _activity(x_train)).max() < 6 * NOISE else None


_sized = partial(sized, table)  # by training rows, columns and test rows
small = _sized("a small table", Tag.TYPICAL | Tag.REALISTIC, (20, 3, 6), (45, 6, 20))


@input_kind("unusual scales", Tag.EDGE)
def unusual_scales(rng: Generator, domain: Domain) -> Iterator[Args]:
    x_train, y_train, x_test = table(rng, 25, 4, 8)
    factors, shifts = np.array([1, 1e4, 1e-4, 1]), np.array([0, 0, 0, 100])
    yield x_train * factors + shifts, 1e-3 * (y_train - 5), x_test * factors + shifts


@input_kind("indicators and repeated rows", Tag.EDGE)
def repeats(rng: Generator, domain: Domain) -> Iterator[Args]:
    x_train, y_train, x_test = table(rng, 24, 3, 5)
    x_train[:, 1], x_test[:, 1], x_train[-2:] = np.arange(24) % 2, np.arange(5) % 2, x_train[:2]
    yield x_train, y_train, np.vstack([x_test, x_test[[3, 0, 0]], x_train[:3]])


@input_kind("constant or dependent columns, or too many", Tag.DEGENERATE)
def singular(rng: Generator, domain: Domain) -> Iterator[Args]:
    x_train, y_train, x_test = table(rng, 16, 4, 5)
    constant, dependent = x_train.copy(), x_train.copy()
    constant[:, 2], dependent[:, 3] = 1, x_train[:, 1] + x_train[:, 2]
    yield constant, y_train, x_test
    yield dependent, y_train, x_test
    yield table(rng, 12, 15, 5)
    yield table(rng, 20, 120, 8)


@input_kind("one activity, or no test rows", Tag.DEGENERATE)
def nothing_to_do(rng: Generator, domain: Domain) -> Iterator[Args]:
    x_train, y_train, x_test = table(rng, 16, 2, 5)
    yield x_train, np.full(16, 5.0), x_test
    yield x_train, y_train, x_test[:0]


def _same(trial: Trial, rng: Generator, args: Args, expected: Values, actual: Values, setting: str) -> Measurement:
    """A Gaussian process's weights are huge and cancel, so its round-off is far above the usual."""
    found = Measurement(args, expected, actual, setting, to_round_off=True)
    return allowing_for_conditioning(trial, rng, found, args, actual)


@law("alone", "A test row gets the same prediction alone, or among fewer rows.", on=VALID)
def alone(trial: Trial, rng: Generator, x_train: Floats, y_train: Floats, x_test: Floats) -> Iterator[Measurement]:
    together, count = trial(x_train, y_train, x_test), len(x_test)
    # The last row is the likeliest to be lost from a block.
    choices = [np.array([count - 1]), np.unique(rng.integers(count, size=min(count // 2, 40)))] if count > 1 else []
    for rows in choices:
        args = x_train, y_train, x_test[rows]
        setting = f"for test row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:4]))}{', ...' * (len(rows) > 4)}"
        yield _same(trial, rng, args, together[rows], trial(*args), f"{setting} without the rest")


@law("other-rows", "A test row's prediction is the same whatever the other test rows hold.", on=SMALL)
def other_rows(trial: Trial, rng: Generator, x_train: Floats, y_train: Floats, x_test: Floats) -> Iterator[Measurement]:
    if len(x_test) < 2:
        return
    together, half = trial(x_train, y_train, x_test), len(x_test) // 2
    # Beyond the training range on both sides, and to a different degree in each column.
    reach = np.ptp(x_train, axis=0) * rng.uniform(0.3, 3, x_test.shape[1])
    distant = x_train.mean(axis=0) + reach * rng.uniform(-1, 2, x_test.shape)
    for kept, side in (slice(half), "later"), (slice(half, None), "earlier"):
        changed = distant.copy()
        changed[kept] = x_test[kept]
        found = trial(x_train, y_train, changed)
        expected = found.copy()
        expected[kept] = together[kept]
        setting = f"with other values in the {side} test rows"
        yield _same(trial, rng, (x_train, y_train, changed), expected, found, setting)


@law("test-order", "Reordering the test rows reorders their predictions.", on=SMALL | Tag.COSTLY)
def order_of_test_rows(
    trial: Trial, rng: Generator, x_train: Floats, y_train: Floats, x_test: Floats
) -> Iterator[Measurement]:
    order = rng.permutation(len(x_test))
    expected, args = trial(x_train, y_train, x_test)[order], (x_train, y_train, x_test[order])
    yield _same(trial, rng, args, expected, trial(*args), "with the test rows in another order")


def _is_singular(x_train: Floats, y_train: Floats, x_test: Floats) -> bool:
    rows, columns = x_train.shape
    if rows < columns + SPARE_ROWS or not len(x_test) or design.flat(y_train) or design.flat(x_train).any():
        return True
    return design.rank(x_train) < columns


def _variations(
    rng: Generator, domain: Domain, x_train: Floats, y_train: Floats, x_test: Floats
) -> Iterator[tuple[str, Args]]:
    yield "new activities", (x_train, 1 - 2 * y_train, x_test)
    yield "new training rows", (np.roll(x_train, 1, axis=0) + 0.5, y_train, x_test)
    yield "new test rows", (x_train, y_train, x_test + 0.5)


def _disguise(rng: Generator, domain: Domain, x_train: Floats, y_train: Floats, x_test: Floats) -> Changed:
    train, test, shift = rng.permutation(len(x_train)), rng.permutation(len(x_test)), rng.uniform(-0.01, 0.01)
    args = x_train[train] + shift, y_train[train] + shift, x_test[test] + shift
    return Changed(args, "shifted and reordered", lambda values: values[np.argsort(test)] - shift)


def _shrink(args: Args, still_fails: Fails, worst: int) -> None:
    def fails(args: Args) -> bool:
        return not _is_singular(*args) and len(np.unique(args[0][:, 0])) > 3 and still_fails(args)

    rounder_numbers(fewer_rows(fewer_rows(args, [2], fails), (0, 1), fails), fails)


def _ours(name: str) -> Implementation:
    target = f"molgauge.tools.qsar.regressors:{name.replace('-', '_')}"
    return Implementation(name, target, role="tuned", requires="sklearn", distribution="scikit-learn")


def _theirs(name: str) -> Implementation:
    target = f"molgauge.implementations.qsar.peers.scikit_learn_regressors:{name}"
    return peer(f"scikit-learn-{name}", target, Accuracy(), module="sklearn", distribution="scikit-learn")


regressor = Method(
    "regressor",
    "Predictions for x_test[k, m] from any model of x_train[n, m] and y_train[n]",
    reference=least_squares,
    answer="any",
    known_answer=_true_activities,
    shape=lambda x_train, y_train, x_test: (len(x_test),),
    label=lambda index, *args: f"test row {index}",
    inputs=(
        small,
        _sized(
            "one column or one test row, or square arrays", Tag.EDGE, (12, 1, 5), (12, 2, 1), (12, 3, 3), (12, 2, 12)
        ),
        unusual_scales,
        repeats,
        _sized("whole and broken blocks", Tag.EDGE, (16, 2, 64), (17, 2, 257)),
        singular,
        nothing_to_do,
        _sized("many rows", Tag.COSTLY | Tag.RACY | Tag.LARGE, (300, 4, 5_303)),
        _sized("more than 65,536 test rows", Tag.COSTLY, (16, 2, 70_001)),
        invalid("a NaN descriptor", small, lambda x, y, x_test: (with_last(x, np.nan), y, x_test)),
        invalid("a NaN activity", small, lambda x, y, x_test: (x, with_last(y, np.nan), x_test)),
        invalid("a NaN in a test row", small, lambda x, y, x_test: (x, y, with_last(x_test, np.nan))),
        invalid("unequal numbers of rows", small, lambda x, y, x_test: (x, y[:-1], x_test)),
        invalid("unequal numbers of columns", small, lambda x, y, x_test: (x, y, x_test[:, :-1].copy())),
    ),
    degenerate=_is_singular,
    laws=[alone, other_rows, order_of_test_rows],
    variations=_variations,
    disguise=_disguise,
    shrink=_shrink,
    files=files.columns_and_rows,
    classes={"exact": Exact},
    workloads={
        "table": Workload(
            "eight descriptors, of which four matter, and as many test rows as training rows",
            lambda rows: table(np.random.default_rng(0), rows // 2, 8, rows // 2),
            (100, 2_000),
        )
    },
    starter=Implementation("starter", "molgauge.catalog.qsar.starters.regressor:predict"),
    implementations=(
        Implementation("reference", "molgauge.reference.qsar.regressor:least_squares", role="plain"),
        *map(_ours, ("hansch", "pls", "pcr", "stepwise", "best-subset", "bilinear", "network")),
        *map(_theirs, ("ridge", "svr")),
    ),
    size=lambda x_train, y_train, x_test: len(x_train) + len(x_test),
    synonyms={"x_train": ("x", "train"), "y_train": ("y", "targets"), "x_test": ("x_new", "test", "queries")},
)

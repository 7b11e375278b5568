"""The method `split`: rows for training and for testing, with no group on both sides."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args, Seed
from molgauge.declare.generic import VALID
from molgauge.declare.implementation import Implementation, peer
from molgauge.declare.inputs import Domain, Tag, Values, input_kind, invalid
from molgauge.declare.judge import Judge, Measurement
from molgauge.declare.law import audit
from molgauge.declare.method import Method, Workload
from molgauge.declare.results import MalformedError, Parts, unpacked
from molgauge.declare.shrinking import Fails, fewer_rows, first_failing
from molgauge.declare.symmetry import Changed
from molgauge.reference.arrays import Indices
from molgauge.reference.chain import split as reference

SIDES = ("train", "test")


def _read(parts: Parts, groups: Indices, test_fraction: float, rng: Seed) -> Values:
    """Count how often each row is on each side, `[row, side]`."""
    counts = []
    for side, rows in zip(SIDES, unpacked(parts, *SIDES), strict=True):
        if isinstance(rows, list) or rows.ndim != 1:
            raise MalformedError(f"returned something other than a list of row indices as {side}")
        if (strays := rows[~np.isin(rows, np.arange(len(groups)))]).size:
            raise MalformedError(f"returned {strays[0]:g} in {side}, which is not the index of a row")
        counts.append(np.bincount(rows.astype(np.int64), minlength=len(groups)))
    return np.column_stack(counts).astype(np.float64)


@audit("every-row-once", "Every row is on one side, once.", on=VALID)
def every_row_once(method: Any, judge: Judge, counts: Values, *args: Any) -> Iterator[Measurement]:
    yield Measurement(
        args, np.ones(len(counts)), counts.sum(axis=1), "counting each row", allowed=np.zeros(len(counts))
    )


@audit("groups-apart", "No group has rows on both sides.", on=VALID)
def groups_apart(method: Any, judge: Judge, counts: Values, *args: Any) -> Iterator[Measurement]:
    names, group = np.unique(args[0], return_inverse=True)
    sides = np.array([np.bincount(group, rows) > 0 for rows in counts.T], dtype=np.float64).sum(axis=0)
    one, label = np.ones(len(names)), lambda index: f"sides of group {names[index]}"
    yield Measurement(args, one, sides, relation="at most", allowed=0 * one, labels=label)


@audit("neither-empty", "Neither side is empty.", on=VALID)
def neither_empty(method: Any, judge: Judge, counts: Values, *args: Any) -> Iterator[Measurement]:
    labels = [f"rows in {side}" for side in SIDES].__getitem__
    yield Measurement(args, np.ones(2), counts.sum(axis=0), relation="at least", allowed=np.zeros(2), labels=labels)


@audit("test-size", "The test side is within one largest group of the size asked for.", on=VALID)
def size_of_test(method: Any, judge: Judge, counts: Values, *args: Any) -> Iterator[Measurement]:
    groups, test_fraction, _ = args
    asked, largest = np.array([test_fraction * len(groups)]), np.unique(groups, return_counts=True)[1].max()
    allowed = largest + 4 * judge.accuracy.epsilon * asked
    yield Measurement(args, asked, counts[:, 1:].sum(axis=0), allowed=allowed, labels=lambda _: "rows in test")


def _input(rng: Generator, domain: Domain, groups: ArrayLike, fraction: float | None = None) -> Args:
    fraction = rng.uniform(0.1, 0.9) if fraction is None else fraction
    return np.array(groups, dtype=np.int64), float(domain.clip("test_fraction", fraction)), Seed.drawn(rng)


def _grouped(rng: Generator, sizes: Sequence[int] | Indices, labels: Indices | None = None) -> Indices:
    """Return the shuffled rows of groups with these sizes."""
    return rng.permutation(np.repeat(np.arange(len(sizes)) if labels is None else labels, sizes))


@input_kind("mixed groups", Tag.TYPICAL | Tag.REALISTIC)
def mixed(rng: Generator, domain: Domain) -> Iterator[Args]:
    for count in (20, 6, *rng.integers(3, 40, 30)):
        yield _input(rng, domain, _grouped(rng, rng.integers(1, 9, count)))


@input_kind("equal groups, in order", Tag.EDGE)
def equal(rng: Generator, domain: Domain) -> Iterator[Args]:
    for count, size in (16, 5), (10, 1), (3, 4), (64, 2), (257, 1), (300, 3):
        for fraction in (0.2, 0.5, None):
            yield _input(rng, domain, np.repeat(np.arange(count), size), fraction)


@input_kind("two or three groups, or an extreme fraction", Tag.EDGE)
def extreme(rng: Generator, domain: Domain) -> Iterator[Args]:
    for sizes in [1, 1], [1, 30], [4, 4], [1, 2, 20], [3] * 10, [1] * 200:
        for fraction in (1e-6, 0.02, 0.5, 0.98, 1 - 1e-6) * 2:
            yield _input(rng, domain, _grouped(rng, sizes), fraction)


@input_kind("uneven groups", Tag.EDGE)
def uneven(rng: Generator, domain: Domain) -> Iterator[Args]:
    for _ in range(4):
        yield _input(rng, domain, _grouped(rng, rng.choice([1, 12], 200)))
        yield _input(rng, domain, np.repeat(np.arange(200), np.sort(rng.choice([1, 12], 200))))
        yield _input(rng, domain, _grouped(rng, [300, *rng.integers(1, 5, 30)]))


@input_kind("large groups", Tag.COSTLY)
def large_groups(rng: Generator, domain: Domain) -> Iterator[Args]:
    for sizes in [256] * 10, [260, 700] * 5, [32_770] * 5:
        for fraction in (0.2, 0.7):
            yield _input(rng, domain, _grouped(rng, sizes), fraction)


@input_kind("unusual labels", Tag.EDGE)
def unusual_labels(rng: Generator, domain: Domain) -> Iterator[Args]:
    steps = np.arange(12)
    for labels in steps + 1, 7 * steps + 100, steps - 6, steps << 8, steps << 16, steps << 32, steps + 2**60:
        for _ in range(2):
            yield _input(rng, domain, _grouped(rng, rng.integers(2, 5, 12), labels))


@input_kind("many groups", Tag.COSTLY | Tag.RACY | Tag.LARGE)
def many(rng: Generator, domain: Domain) -> Iterator[Args]:
    for _ in range(3):
        yield _input(rng, domain, _grouped(rng, rng.choice([1, 8], 1_500)))


# A pass over all the rows for each group is sound, and slow.
@input_kind("more than 65,536 groups", Tag.STRETCH)
def very_many(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield _input(rng, domain, _grouped(rng, rng.integers(1, 3, 70_000)))


def _variations(
    rng: Generator, domain: Domain, groups: Indices, fraction: float, seed: Seed
) -> Iterator[tuple[str, Args]]:
    yield "new groups", (rng.permutation(groups), fraction, seed)
    yield "a new fraction", (groups, float(domain.clip("test_fraction", 0.9 if fraction < 0.5 else 0.1)), seed)


def _disguise(rng: Generator, domain: Domain, groups: Indices, fraction: float, seed: Seed) -> Changed:
    start = rng.integers(len(groups))
    args = np.roll(groups, -start), fraction, Seed.drawn(rng)
    return Changed(args, "from another row on", lambda counts: np.roll(counts, start, axis=0))


def _shrink(args: Args, still_fails: Fails, worst: int) -> None:
    def fails(args: Args) -> bool:
        return len(np.unique(args[0])) > 1 and still_fails(args)

    args = fewer_rows(args, [0], fails)
    args = first_failing(args, 0, [np.unique(args[0], return_inverse=True)[1]], fails)
    first_failing(first_failing(args, 1, [0.5, 0.2, 0.8, 0.1, 0.9], fails), 2, [Seed(0), Seed(1)], fails)


def _workload(rows: int) -> Args:
    return np.random.default_rng(0).integers(rows // 5, size=rows), 0.2, Seed(0)


split = Method(
    "split",
    "Row indices (train, test) that keep each group together",
    reference=reference.split,
    answer="any",
    read=_read,
    label=lambda index, *args: f"row {index // 2} in {SIDES[index % 2]}",
    shape=lambda groups, test_fraction, rng: (len(groups), 2),
    inputs=(
        mixed,
        equal,
        extreme,
        uneven,
        unusual_labels,
        large_groups,
        many,
        very_many,
        invalid("one group", mixed, lambda groups, *rest: (0 * groups, *rest)),
        invalid("a fraction of 0", mixed, lambda groups, fraction, seed: (groups, 0.0, seed)),
        invalid("a fraction above 1", mixed, lambda groups, fraction, seed: (groups, 1.5, seed)),
        invalid("a NaN fraction", mixed, lambda groups, fraction, seed: (groups, np.nan, seed)),
    ),
    laws=[every_row_once, groups_apart, neither_empty, size_of_test],
    variations=_variations,
    disguise=_disguise,
    shrink=_shrink,
    classes={"exact": Judge},
    workloads={"groups": Workload("groups of about five rows, with a fifth for testing", _workload, (1_000, 100_000))},
    starter=Implementation("starter", "molgauge.catalog.chain.starters.split:split"),
    implementations=(
        Implementation("reference", "molgauge.reference.chain.split:split", role="plain"),
        peer(
            "scikit-learn",
            "molgauge.implementations.chain.peers.scikit_learn:split",
            Accuracy(),
            module="sklearn",
            distribution="scikit-learn",
        ),
    ),
    synonyms={
        "groups": ("group", "labels", "ids"),
        "test_fraction": ("fraction", "frac", "ratio", "size"),
        "rng": ("generator", "random"),
    },
)

"""The method `best-subset`: the columns that fit best by least squares."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from molgauge.catalog.qsar import files
from molgauge.catalog.qsar.linear import designs
from molgauge.catalog.qsar.linear.conditioning import length_of_terms, unit
from molgauge.catalog.qsar.linear.designs import Table, table
from molgauge.catalog.qsar.sizes import sized
from molgauge.declare.arguments import Args
from molgauge.declare.generic import VALID
from molgauge.declare.implementation import Implementation
from molgauge.declare.inputs import Domain, Tag, Values, input_kind, invalid
from molgauge.declare.judge import Judge, Measurement
from molgauge.declare.law import audit
from molgauge.declare.method import Method, Workload
from molgauge.declare.results import MalformedError, Parts, shaped
from molgauge.declare.symmetry import Changed
from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.qsar import best_subset as reference
from molgauge.reference.qsar import design

MOST_TRIED = 25_000  # subsets


def _read(parts: Parts, x: Floats, y: Floats, size: int) -> Values:
    """Mark the columns that were chosen."""
    chosen = shaped(parts, (size,))
    if (strays := chosen[~np.isin(chosen, np.arange(x.shape[1]))]).size:
        raise MalformedError(f"returned {strays[0]:g}, which is not the index of a column")
    counts = np.bincount(chosen.astype(np.int64), minlength=x.shape[1])
    if counts.max() > 1:
        raise MalformedError(f"returned column {counts.argmax()} more than once")
    return counts.astype(np.float64)


def _subsets(x: Floats, y: Floats, size: int) -> int:
    return math.comb(x.shape[1], size)


@designs.remembered
def _rival(x: Floats, y: Floats, size: int) -> Indices:
    """Return the best subset. It is fitted afresh, so no fault in the search could fail a right answer."""
    if _subsets(x, y, size) <= MOST_TRIED:
        return reference.best_subset(x, y, size)
    from molgauge.implementations.qsar.best_subset import best_subset  # a check need not compile it

    return best_subset(x, y, size)


def _residual(judge: Judge, x: Floats, y: Floats) -> tuple[float, float]:
    """Return the length of the residuals, and how far rounding can move it."""
    lengths = np.linalg.norm(x, axis=0)
    coef = np.linalg.lstsq(design.centred(x) / lengths, design.centred(y), rcond=design.ROUNDING)[0] / lengths
    residuals = design.centred(y) - design.centred(x) @ coef
    return float(np.linalg.norm(residuals)), unit(judge, x) * length_of_terms(x, y, coef)


@audit("none-better", "No subset of that size fits better. Ties go either way.", on=VALID)
def none_better(method: Any, judge: Judge, marks: Values, x: Floats, y: Floats, size: int) -> Iterator[Measurement]:
    chosen, rival = np.flatnonzero(marks), _rival(x, y, size)
    (left, slip), (least, rival_slip) = (_residual(judge, x[:, columns], y) for columns in (chosen, rival))
    yield Measurement(
        (x, y, size),
        np.array([least]),
        np.array([left]),
        f"with columns {chosen.tolist()}, against {rival.tolist()}",
        "at most",
        allowed=np.array([slip + rival_slip]),
        labels=lambda _: "length of the residuals",
    )


_sized = partial(sized, lambda rng, n, m, size: (*table(rng, n, m), size))  # by rows, columns and columns to choose
small = _sized("small series", Tag.TYPICAL | Tag.REALISTIC, (15, 5, 2), (30, 8, 3), (25, 9, 4))


def _trap(rng: Generator, rows: int, columns: int, size: int, share: float = 0.03) -> Table:
    """The last columns explain y, but only all together. Each of the others explains much of it alone."""
    y, masks = rng.normal(size=rows), rng.normal(size=(rows, size))
    hidden = masks - masks.mean(axis=1, keepdims=True) + share * y[:, None]
    return np.c_[y[:, None] + rng.normal(size=(rows, columns - size)), hidden] + 2, y + rng.normal(5, 0.05, rows)


@input_kind("traps for a greedy search", Tag.EDGE)
def traps(rng: Generator, domain: Domain) -> Iterator[Args]:
    for columns, size, share in (6, 2, 0.03), (9, 3, 0.03), (11, 4, 0.03), (11, 5, 0.03), (8, 2, 1e-5):
        x, y = _trap(rng, 40, columns, size, designs.extreme(domain, share))
        yield rng.permutation(x, axis=1), y, size


@input_kind("unusual units and distant origins", Tag.EDGE)
def units_and_origins(rng: Generator, domain: Domain) -> Iterator[Args]:
    x, y = _trap(rng, 20, 6, 2)
    x = x[:, [0, 4, 1, 2, 5, 3]]
    for changed in *designs.unusual_units(rng, domain, x, y), *designs.distant_origins(domain, x, y):
        yield *changed, 2


@input_kind("near ties", Tag.EDGE)
def near_ties(rng: Generator, domain: Domain) -> Iterator[Args]:
    for lead in 1e-3, 1e-6, 1e-10:
        x, noise = rng.normal(size=(20, 3)), rng.normal(0, 0.1, 20)
        columns, y = np.c_[x, x[:, 0] + lead * noise], x[:, 0] + noise
        yield columns, y, 1
        yield columns[:, ::-1].copy(), y, 1


@input_kind("noise, indicators and a perfect fit", Tag.EDGE)
def special_activities(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield *table(rng, 20, 10, 1e3), 3
    yield *designs.indicators(rng, 22, 7), 3
    x, _ = table(rng, 15, 6)
    yield x, x[:, 2] - x[:, 4] + 1, 2


@input_kind("dependent columns, or more than are needed", Tag.DEGENERATE)
def dependent(rng: Generator, domain: Domain) -> Iterator[Args]:
    x, y = table(rng, 15, 5)
    yield x[:, [0, 0, 1, 2, 3, 4, 4]], y, 3
    yield np.c_[x[:, 0] + x[:, 1], x], y, 4
    yield x, x[:, 3] + 1, 3


@input_kind("many columns, or a large subset", Tag.COSTLY)
def large_searches(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield *_trap(rng, 30, 67, 2), 2
    yield *_trap(rng, 20, 300, 1, 1), 1
    yield *_trap(rng, 40, 14, 12), 12


@input_kind("many rows", Tag.COSTLY | Tag.RACY | Tag.LARGE)
def many_rows(rng: Generator, domain: Domain) -> Iterator[Args]:
    x, y = _trap(rng, 5_303, 5, 2)
    x[-3:, 0] = y[-3:] = 300  # so that the last rows decide
    yield x, y, 2


def _variations(rng: Generator, domain: Domain, x: Floats, y: Floats, size: int) -> Iterator[tuple[str, Args]]:
    spare = np.setdiff1d(np.arange(x.shape[1]), _rival(x, y, size))[:1]
    yield "new activities", (x, x[:, spare].sum(axis=1) / x[:, spare].std() + rng.normal(0, 0.1, len(y)), size)
    yield "new descriptors", (np.roll(x, 1, axis=1), y, size)


def _disguise(rng: Generator, domain: Domain, x: Floats, y: Floats, size: int) -> Changed:
    return Changed((x * rng.uniform(0.5, 1, x.shape[1]), y * rng.uniform(0.5, 1), size), "scaled")


def _require_valid(x: Floats, y: Floats, size: int) -> None:
    design.validated_size(size, design.validated_table(x, y)[0])
    design.require_spare_row(x[:, :size], True)
    design.require_varying_activity(y, True)
    design.require_rank(x, min(x.shape[1], len(x) - 1))


def _workload(description: str, draw: Callable[[Generator], Table], columns: int, *sizes: int) -> Workload:
    by_count = {math.comb(columns, size): size for size in sizes}
    return Workload(description, lambda count: (*draw(np.random.default_rng(0)), by_count[count]), list(by_count))


def _sparse(rng: Generator) -> Table:
    x = rng.normal(size=(500, 40))
    return x, x[:, 3::8].sum(axis=1) + rng.normal(size=500)


best_subset = Method(
    "best-subset",
    "The indices of the columns that fit best by least squares, with an intercept",
    reference=reference.best_subset,
    answer="any",
    read=_read,
    label=lambda index, *args: f"column {index}",
    shape=lambda x, y, size: x.shape[1:],
    inputs=(
        small,
        _sized("one column, or all", Tag.EDGE, (10, 1, 1), (12, 6, 1), (12, 4, 4), (12, 6, 5)),
        _sized("more columns than rows", Tag.EDGE, (8, 12, 2), (10, 14, 3), (9, 9, 3)),
        traps,
        units_and_origins,
        near_ties,
        special_activities,
        dependent,
        large_searches,
        many_rows,
        *designs.spoiled(small),
        invalid("a size above the number of columns", small, lambda x, y, size: (x, y, x.shape[1] + 1)),
    ),
    laws=[none_better],
    variations=_variations,
    disguise=_disguise,
    shrink=designs.shrinker(_require_valid),
    classes={"exact": Judge},
    workloads={
        "wide": _workload("3 or 6 of 53 columns, on 31 rows", lambda rng: table(rng, 31, 53), 53, 3, 6),
        "sparse": _workload("10 of 40 columns, of which 5 matter, on 500 rows", _sparse, 40, 10),
    },
    starter=designs.starter("best_subset"),
    files=files.columns_and_size,
    implementations=(
        *designs.ours("best_subset", limits={"subsets": (0, MOST_TRIED)}),
        Implementation(
            "leaps",
            "molgauge.implementations.qsar.peers.leaps:best_subset",
            role="peer",
            program="Rscript",
            distribution="r-cran-leaps",
        ),
    ),
    item="subset",
    size=_subsets,
    synonyms=designs.SYNONYMS | {"size": ("k", "nvmax", "count")},
)

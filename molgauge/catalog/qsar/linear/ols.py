"""The method `ols`: least squares with an intercept, and its r, s and F."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from molgauge.catalog.qsar import files
from molgauge.catalog.qsar.linear import certified, designs
from molgauge.catalog.qsar.linear.conditioning import Exact, by_qr, length_of_terms
from molgauge.catalog.qsar.linear.designs import table
from molgauge.catalog.qsar.sizes import sized
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args, numbers_in
from molgauge.declare.generic import VALID
from molgauge.declare.implementation import peer
from molgauge.declare.inputs import Domain, Tag, Values, input_kind, invalid
from molgauge.declare.judge import Measurement
from molgauge.declare.law import Trial, audit, law
from molgauge.declare.method import Method, Workload
from molgauge.declare.results import Parts, shaped, unpacked
from molgauge.declare.symmetry import Changed, Transform, invariant
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar import ols as reference

NUMBERS = ("intercept", "r", "s", "f")
HUGE = 1e100  # stands for an infinite F
CERTIFIED_ERROR = 1e-5
MOST_DECIMAL_PRODUCTS = 30_000
PEERS = "molgauge.implementations.qsar.peers"


def _read(parts: Parts, x: Floats, y: Floats) -> Values:
    coef, *numbers = unpacked(parts, "coef", *NUMBERS)
    named = zip(numbers, NUMBERS, strict=True)
    values = numbers_in([shaped(coef, x.shape[1:], "coef"), *(shaped(part, (), name) for part, name in named)])
    return np.append(values[:-1], np.minimum(values[-1], HUGE))


def _label(index: int, x: Floats, y: Floats) -> str:
    return f"coef[{index}]" if index < x.shape[1] else NUMBERS[index - x.shape[1]]


def _quickly(x: Floats, y: Floats) -> Any:
    """QR stands in for the reference on a large table. Its own error is a small part of the allowance."""
    return reference.ols(x, y) if x.size * x.shape[-1] <= MOST_DECIMAL_PRODUCTS else by_qr(x, y).summary


_sized = partial(sized, table)  # by rows and columns
small = _sized("small series", Tag.TYPICAL | Tag.REALISTIC, (12, 2), (30, 4), (45, 8))


@input_kind("unusual units and distant origins", Tag.EDGE)
def units_and_origins(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield from designs.unusual_units(rng, domain, *table(rng, 20, 3))
    yield from designs.distant_origins(domain, *table(rng, 20, 3))


@input_kind("nearly collinear columns", Tag.EDGE)
def collinear(rng: Generator, domain: Domain) -> Iterator[Args]:
    for gap in 1e-2, 1e-4, 1e-6, 1e-9:
        x, gap = rng.normal(size=(25, 4)), designs.extreme(domain, gap)
        x[:, 3] = x[:, 0] - x[:, 1] + gap * x[:, 3]
        yield x, x @ rng.uniform(1, 2, 4) + rng.normal(3, gap, 25)


@input_kind("perfect, close and poor fits", Tag.EDGE)
def fits(rng: Generator, domain: Domain) -> Iterator[Args]:
    for noise in 0, 1e-9, 1e-4, 1e3:
        yield table(rng, 15, 3, noise)
    steps = np.arange(8.0)
    yield steps[:, None], 3 - 2 * steps
    yield steps[:, None], rng.normal(-steps, 0.5)


@input_kind("indicators, repeated rows and an outlier", Tag.EDGE)
def special_rows(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield designs.indicators(rng, 22, 6)
    x, y = table(rng, 10, 2)
    yield x[np.arange(24) % 10], y[np.arange(24) % 10]
    yield np.r_[x, 1e3 * x[:1]], np.r_[y, 0]


@input_kind("polynomials with known coefficients", Tag.EDGE)
def polynomials(rng: Generator, domain: Domain) -> Iterator[Args]:
    return (problem[:2] for problem in certified.problems(rng, domain.float32))


@audit("orthogonal-residuals", "The residuals sum to zero, and are orthogonal to every column.", on=VALID)
def orthogonal_residuals(method: Any, judge: Exact, answer: Values, x: Floats, y: Floats) -> Iterator[Measurement]:
    columns = np.c_[x, np.ones(len(x))]
    products = (y - columns @ answer[:-3]) @ columns / np.linalg.norm(columns, axis=0)
    allowed = np.full(len(products), 4 * judge.unit(x) * length_of_terms(x, y, by_qr(x, y).coef))
    labels = [*(f"residuals along x[:, {j}]" for j in range(x.shape[1])), "residuals along a constant"].__getitem__
    yield Measurement((x, y), 0 * products, products, allowed=allowed, labels=labels)


@audit("large-f", "However close the fit, F is as large as rounding lets it be.", on=(fits,))
def large_f(method: Any, judge: Exact, answer: Values, x: Floats, y: Floats) -> Iterator[Measurement]:
    least = np.array(judge.f_range(x, y)[:1])
    yield Measurement((x, y), least, answer[-1:], relation="at least", allowed=np.zeros(1), labels=lambda _: "f")


@law(
    "certified-values",
    "Polynomial fits as ill-conditioned as Wampler's and Filip's have five correct digits.",
    on=(polynomials,),
    shrinks=False,
)
def certified_values(trial: Trial, rng: Generator, x: Floats, y: Floats) -> Iterator[Measurement]:
    exact = trial.method.truth(x, y)
    allowed = trial.judge.round_off((x, y), exact) if trial.domain.float32 else CERTIFIED_ERROR * np.abs(exact)
    yield Measurement((x, y), exact[:-3], trial(x, y)[:-3], allowed=allowed[:-3], labels=lambda k: _label(k, x, y))


def _in_other_units(rng: Generator, domain: Domain, x: Floats, y: Floats) -> Changed:
    *of_x, of_y = rng.choice([-1, 1], x.shape[1] + 1) * 10 ** rng.uniform(-3, 3, x.shape[1] + 1)
    factors = np.r_[of_y / np.array(of_x), of_y, 1, abs(of_y), 1]
    return Changed((x * of_x, y * of_y), "in other units", lambda values: values * factors)


def _columns_reordered(rng: Generator, domain: Domain, x: Floats, y: Floats) -> Changed:
    order = np.roll(np.arange(x.shape[1]), rng.integers(1, max(x.shape[1], 2)))
    return Changed((x[:, order], y), "with the columns in another order", lambda v: np.r_[v[order], v[-4:]])


def _rows_reordered(rng: Generator, domain: Domain, x: Floats, y: Floats) -> Changed:
    order = rng.permutation(len(y))
    return Changed((x[order], y[order]), "with the rows in another order")


def _disguise(rng: Generator, domain: Domain, x: Floats, y: Floats) -> Changed:
    of_x, of_y = rng.uniform(0.5, 1, x.shape[1]), rng.uniform(0.5, 1)
    return Changed((x * of_x, y * of_y), "scaled", lambda values: values / np.r_[of_y / of_x, of_y, 1, of_y, 1])


def _workload(columns: int, *sizes: int) -> Workload:
    return Workload(f"{columns} descriptors", lambda rows: table(np.random.default_rng(0), rows, columns), sizes)


ols = Method(
    "ols",
    "Least squares with an intercept: a mapping with coef, intercept, r, s and f",
    reference=reference.ols,
    quick_reference=designs.remembered(_quickly),
    read=_read,
    label=_label,
    shape=lambda x, y: (x.shape[1] + len(NUMBERS),),
    inputs=(
        small,
        _sized("one column, or one spare row", Tag.EDGE, (3, 1), (20, 1), (4, 2), (9, 7)),
        units_and_origins,
        collinear,
        fits,
        special_rows,
        _sized("whole and broken blocks", Tag.EDGE, *((rows, 2) for rows in designs.BLOCK_EDGES)),
        _sized("many columns", Tag.COSTLY, (110, 17), (80, 33), (100, 70), (320, 260)),
        _sized("many rows", Tag.COSTLY | Tag.RACY | Tag.LARGE, (5_303, 4)),
        _sized("more than 65,536 rows", Tag.COSTLY, (70_001, 1)),
        *designs.spoiled(small),
        invalid("a column that is the sum of two others", small, lambda x, y: (np.c_[x, x.sum(axis=1)], y)),
        invalid("no spare row", small, lambda x, y: (x[:3], y[:3])),
        invalid("a constant activity", small, lambda x, y: (x, 0 * y + 1)),
    ),
    laws=[
        orthogonal_residuals,
        large_f,
        certified_values,
        invariant(Transform("units", "Other units scale the equation, and leave r and F.", _in_other_units)),
        invariant(Transform("column-order", "Reordering the columns reorders the coefficients.", _columns_reordered)),
        invariant(Transform("row-order", "Reordering the rows does not change the answer.", _rows_reordered)),
    ],
    variations=designs.other_tables,
    disguise=_disguise,
    shrink=designs.shrinker(reference.ols),
    classes={"exact": Exact},
    workloads={"hansch": _workload(4, 30), "tall": _workload(10, 10_000), "broad": _workload(60, 300)},
    starter=designs.starter("ols"),
    files=files.columns,
    implementations=(
        *designs.ours("ols"),
        peer("numpy", f"{PEERS}.numpy_lstsq:ols", Accuracy()),
        peer("statsmodels", f"{PEERS}.statsmodels_ols:ols", Accuracy()),
        peer("scikit-learn", f"{PEERS}.sklearn_linear:ols", Accuracy(), "sklearn", "scikit-learn"),
    ),
    synonyms=designs.SYNONYMS,
)

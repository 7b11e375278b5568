"""The methods `pls` and `pcr`: predictions from a few components of the autoscaled columns."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from molgauge.catalog.qsar import files
from molgauge.catalog.qsar.linear import designs
from molgauge.catalog.qsar.linear.conditioning import by_qr, unit
from molgauge.catalog.qsar.sizes import sized
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args
from molgauge.declare.implementation import peer
from molgauge.declare.inputs import Domain, Tag, Values, input_kind, invalid, with_last
from molgauge.declare.judge import Judge, Measurement
from molgauge.declare.law import Trial, law
from molgauge.declare.method import Method, Workload
from molgauge.declare.symmetry import Changed, Transform, invariant
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar import pcr as pcr_reference
from molgauge.reference.qsar import pls as pls_reference
from molgauge.reference.qsar.equation import Equation

NUDGES, MARGIN = 3, 32


def _judge(fit: Callable[[Floats, Floats, int], Equation]) -> type[Judge]:
    """Return the exact class, which finds how far rounding moves each prediction by moving the table a few times."""

    @designs.remembered
    def allowance(x: Floats, y: Floats, components: int, x_new: Floats, off: float) -> Values:
        rng, exact = np.random.default_rng(0), fit(x, y, components)
        moves = []
        for _ in range(NUDGES):
            x_off, y_off = (off * np.sqrt(np.mean(v**2, axis=0)) * rng.normal(size=v.shape) for v in (x, y))
            moves.append(fit(x + x_off, y + y_off, components).predict(x_new) - exact.predict(x_new))
        terms = np.abs(y).max() + (np.abs(x_new) + np.abs(x).mean(axis=0)) @ np.abs(exact.coef)
        return MARGIN * np.abs(moves).max(axis=0) + 4 * off * terms

    class Exact(Judge):
        def round_off(self, args: Args, values: Values) -> Values:
            return allowance(*args, unit(self, args[0]))

    return Exact


def _split(x: Floats, y: Floats, components: int, new: int = 5) -> Args:
    """Keep the last rows for predicting."""
    return x[: len(x) - new], y[: len(x) - new], components, x[len(x) - new :]


def _drawn(rng: Generator, rows: int, columns: int, components: int, new: int = 5) -> Args:
    return _split(*designs.table(rng, rows + new, columns), components, new)


_sized = partial(sized, _drawn)  # by rows, columns, components and new rows
small = _sized("small series", Tag.TYPICAL | Tag.REALISTIC, (12, 4, 2), (31, 53, 3), (40, 9, 4))
complete = _sized("as many components as columns", Tag.EDGE, (10, 1, 1), (12, 3, 3), (30, 6, 6))


@input_kind("unusual units and distant origins", Tag.EDGE)
def units_and_origins(rng: Generator, domain: Domain) -> Iterator[Args]:
    x, y = designs.table(rng, 25, 5)
    for changed in *designs.unusual_units(rng, domain, x, y), *designs.distant_origins(domain, x, y):
        yield _split(*changed, 2)


@input_kind("collinear columns, and close eigenvalues", Tag.EDGE)
def spectra(rng: Generator, domain: Domain) -> Iterator[Args]:
    x, y = designs.table(rng, 30, 4)
    yield _split(np.c_[x, x[:, 0], x[:, 1] + x[:, 2]], y, 3)
    factors = rng.normal(size=(45, 4)) * [1, 0.3, 0.1, 0.03]
    yield _split(factors @ rng.normal(size=(4, 20)) + rng.normal(0, 0.003, (45, 20)), factors @ [1, 3, 10, 30], 4)
    x = rng.normal(size=(205, 12))
    yield _split(x, x.sum(axis=1) + rng.normal(size=205), 5)


@input_kind("indicators, and new rows far away", Tag.EDGE)
def special_rows(rng: Generator, domain: Domain) -> Iterator[Args]:
    x, y = designs.indicators(rng, 40, 6)
    x[:, 0] += rng.normal(size=40)  # so that no eigenvalues tie
    yield x, y, 1, x[:4].copy()
    x, y, components, x_new = _drawn(rng, 15, 4, 2)
    yield x, y, components, 100 * x_new


@input_kind("nothing to predict, or nothing left to explain", Tag.DEGENERATE)
def exhausted(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield _drawn(rng, 10, 3, 2, 0)
    factorial = 1.0 * (np.arange(8)[:, None] >> np.arange(3) & 1)
    yield factorial, factorial @ [1, 2, 3], 3, rng.normal(size=(2, 3))


@law("all-components", "With as many components as columns, the fit is least squares.", on=(complete,), shrinks=False)
def all_components(trial: Trial, rng: Generator, *args: Any) -> Iterator[Measurement]:
    x, y, _, x_new = args
    yield Measurement(args, by_qr(x, y).predict(x_new), trial(*args), "against least squares")


def _in_other_units(rng: Generator, domain: Domain, x: Floats, y: Floats, components: int, x_new: Floats) -> Changed:
    origins, factors = rng.normal(0, 3 * x.std(axis=0)), 10 ** rng.uniform(-3, 3, x.shape[1])
    of_y = -(10 ** rng.uniform(-3, 3))
    args = (x - origins) * factors, y * of_y, components, (x_new - origins) * factors
    return Changed(args, "in other units, from other origins", lambda values: values * of_y)


def _reordered(rng: Generator, domain: Domain, x: Floats, y: Floats, components: int, x_new: Floats) -> Changed:
    rows, columns = rng.permutation(len(y)), rng.permutation(x.shape[1])
    args = np.ascontiguousarray(x[rows][:, columns]), y[rows], components, np.ascontiguousarray(x_new[:, columns])
    return Changed(args, "with the rows and columns in another order")


def _fewer_new(rng: Generator, domain: Domain, x: Floats, y: Floats, components: int, x_new: Floats) -> Changed:
    kept = rng.permutation(len(x_new))[: rng.integers(1, 4)]
    return Changed((x, y, components, x_new[kept]), "with only some of the new rows", lambda values: values[kept])


def _variations(rng: Generator, domain: Domain, *args: Any) -> Iterator[tuple[str, Args]]:
    x, y, components, x_new = args
    yield from designs.other_tables(rng, domain, *args)
    yield "other new rows", (x, y, components, x_new + x.std(axis=0))
    if components > 1:
        yield "one component fewer", (x, y, components - 1, x_new)


def _disguise(rng: Generator, domain: Domain, x: Floats, y: Floats, components: int, x_new: Floats) -> Changed:
    of_x, of_y = rng.uniform(0.5, 1, x.shape[1]), rng.uniform(0.5, 1)
    return Changed((x * of_x, y * of_y, components, x_new * of_x), "scaled", lambda values: values / of_y)


def _workload(columns: int, components: int, *sizes: int) -> Workload:
    return Workload(
        f"{columns} descriptors and {components} components",
        lambda rows: _drawn(np.random.default_rng(0), rows, columns, components, rows // 5),
        sizes,
    )


def _method(name: str, summary: str, predict: Callable[..., Floats], fit: Callable[..., Equation]) -> Method:
    scikit_learn = f"molgauge.implementations.qsar.peers.sklearn_linear:{name}"
    return Method(
        name,
        summary,
        reference=predict,
        shape=lambda x, y, components, x_new: (len(x_new),),
        inputs=(
            small,
            complete,
            _sized("few rows, or square tables", Tag.EDGE, (2, 3, 1), (4, 9, 3), (6, 6, 2, 6), (9, 4, 1, 1)),
            units_and_origins,
            spectra,
            special_rows,
            _sized("whole and broken blocks", Tag.EDGE, *((rows, 3, 2, rows) for rows in designs.BLOCK_EDGES[2::3])),
            exhausted,
            _sized("many columns or components", Tag.COSTLY, (20, 600, 3), (24, 70, 12), (60, 40, 25)),
            _sized("many rows", Tag.COSTLY | Tag.RACY | Tag.LARGE, (5_303, 3, 2, 1_100)),
            *designs.spoiled(small),
            invalid("a NaN in a new row", small, lambda *args: (*args[:3], with_last(args[3], np.nan))),
            invalid("new rows with a column missing", small, lambda *args: (*args[:3], args[3][:, 1:].copy())),
            invalid("no components", small, lambda x, y, components, x_new: (x, y, 0, x_new)),
            invalid("more components than the rank", small, lambda x, y, _, new: (x[:, [0, 1, 0, 1]], y, 3, new)),
        ),
        laws=[
            all_components,
            invariant(Transform("units", "The columns' units and origins do not matter.", _in_other_units)),
            invariant(Transform("order", "The order of the rows and of the columns does not matter.", _reordered)),
            invariant(Transform("new-rows-apart", "A row's prediction ignores the other new rows.", _fewer_new)),
        ],
        variations=_variations,
        disguise=_disguise,
        shrink=designs.shrinker(predict),
        classes={"exact": _judge(fit)},
        workloads={"series": _workload(53, 3, 31), "tall": _workload(20, 5, 5_000), "wide": _workload(1_000, 5, 100)},
        starter=designs.starter(name),
        files=files.components_and_rows,
        implementations=(
            *designs.ours(name),
            peer("scikit-learn", scikit_learn, Accuracy(), "sklearn", "scikit-learn"),
        ),
        synonyms=designs.SYNONYMS | {"components": ("ncomp", "rank", "k"), "x_new": ("new", "test")},
    )


pls = _method("pls", "Predictions by partial least squares", pls_reference.pls, pls_reference.pls_equation)
pcr = _method("pcr", "Predictions by principal component regression", pcr_reference.pcr, pcr_reference.pcr_equation)

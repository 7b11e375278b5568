"""The method `bilinear`: Kubinyi's curve of activity against log P, by least squares.

Unlike parameters can give nearly the same curve, so an answer is judged by its curve at the data.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator

from molgauge.catalog.qsar import files
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args
from molgauge.declare.generic import VALID
from molgauge.declare.implementation import Implementation, peer
from molgauge.declare.inputs import Domain, Tag, Values, input_kind, invalid, with_last
from molgauge.declare.judge import Judge, Measurement
from molgauge.declare.law import Trial, audit, law
from molgauge.declare.method import Method, Workload
from molgauge.declare.results import Parts, shaped, unpacked
from molgauge.declare.shrinking import Fails, fewer_rows, rounder_numbers
from molgauge.declare.symmetry import Changed
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar import bilinear as reference
from molgauge.reference.qsar import design

KEYS = ("a", "b", "log_beta", "c")
SCANNED_BENDS = 100
CLEAR = 1.05  # a drawn series' second minimum is this much worse than its first, so that no sound search need tie
SLOPES = ((1, 1.8), (1, 1), (1, 0.5), (0.3, 2), (-0.5, 1), (-1, -2), (0.5, -1))  # a, b: a peak, a plateau, ..., a dip


def _read(parts: Parts, logp: Floats, y: Floats) -> Values:
    """Return the curve at each log P."""
    found = [float(shaped(part, (), key)) for part, key in zip(unpacked(parts, *KEYS), KEYS, strict=True)]
    with np.errstate(all="ignore"):
        return reference.curve(logp, *found) if np.isfinite(found).all() else np.full(len(logp), np.nan)


class Exact(Judge):
    def round_off(self, args: Args, values: Values) -> Values:
        """A minimum is flat, so a search finds it to about √ε. This is 67 √ε of y's range, or 3 √ε in float32."""
        y = args[1]
        spread = max(np.abs(y).max(), 1.0) if design.flat(y) else np.ptp(y)
        searching = (1e-3 if self.accuracy.float32 else 1e-6) * spread
        return np.full(values.shape, searching + 64 * self.accuracy.epsilon * np.abs(y).max())


def scan(logp: Floats, y: Floats) -> Floats:
    """Return the residual sum of squares for bends at the middles of 100 equal steps across the data."""
    return _scan(logp.tobytes(), y.tobytes())


@lru_cache(maxsize=4)  # every timed answer is held to the same scan
def _scan(logp: bytes, y: bytes) -> Floats:
    x, sums = np.frombuffer(logp), []
    line = np.linalg.qr(np.column_stack([np.ones(len(x)), design.centred(x)]))[0]
    left = design.centred(np.frombuffer(y))
    left -= line @ (left @ line)
    bends = x.min() + np.ptp(x) * (np.arange(SCANNED_BENDS) + 0.5) / SCANNED_BENDS
    for some in np.array_split(bends, min(1 + len(x) // 1_000, SCANNED_BENDS)):
        terms = reference.bent(x - some[:, None])
        terms -= terms @ line @ line.T
        sums.append(((left - terms * (terms @ left / (terms**2).sum(axis=1))[:, None]) ** 2).sum(axis=1))
    return np.concatenate(sums)


@law("planted-curve", "Points on a curve that bends inside the data get that curve.", on=VALID)
def planted_curve(trial: Trial, rng: Generator, logp: Floats, y: Floats) -> Iterator[Measurement]:
    inner = np.unique(logp)[1:-1]
    for part in range(3) if len(logp) < 2_000 else [1]:  # a bend in each third
        bend = inner[0] + np.ptp(inner) * (part + rng.random()) / 3
        a, b = SLOPES[int(rng.integers(len(SLOPES)))]
        shape = reference.curve(logp, a, b, -bend, 0)
        planted = y.mean() + design.centred(shape) * (y.std() or 1) / shape.std()
        setting = f"for a curve with log_beta = {-bend:.6g}"
        yield Measurement((logp, planted), planted, trial(logp, planted), setting)


@audit("beats-a-scan", "The residuals are no larger than for the best of 100 bends across the data.", on=VALID)
def beats_a_scan(method: Any, judge: Judge, curve: Values, logp: Floats, y: Floats) -> Iterator[Measurement]:
    least, found = np.sqrt([[scan(logp, y).min() / len(y)], [np.mean((y - curve) ** 2)]])
    yield Measurement((logp, y), least, found, relation="at most", labels=lambda _: "root mean square residual")


def series(rng: Generator, logp: Floats, noise: float = 0.2) -> Args:
    """Return noisy activities that peak inside the data."""
    while True:
        bend = np.quantile(logp, rng.uniform(0.3, 0.7))
        y = reference.curve(logp - bend, rng.uniform(0.5, 1.2), rng.uniform(1.3, 2.2), 0, rng.uniform(3, 8))
        y += rng.normal(0, noise, len(y))
        if len(y) > 2_000 or _dips(logp, y)[1] > CLEAR:
            return logp, y


def _dips(logp: Floats, y: Floats) -> Floats:
    """Return the scan's minima over the lowest, in rising order, and then infinity."""
    sums = np.pad(scan(logp, y), 1, constant_values=np.inf)
    dips = np.sort(sums[1:-1][(sums[1:-1] < sums[:-2]) & (sums[1:-1] <= sums[2:])])
    return np.append(dips / dips[0], np.inf)


def _spread(rng: Generator, count: int, low: float = -1, high: float = 6) -> Floats:
    """Draw one value in each of `count` equal steps, in any order."""
    return low + (high - low) * (rng.permutation(count) + rng.uniform(0.1, 0.9, count)) / count


@input_kind("a series of analogues")
def analogues(rng: Generator, domain: Domain) -> Iterator[Args]:
    for count in 10, 24, 45:
        yield series(rng, _spread(rng, count))


@input_kind("homologues, few compounds and repeats", Tag.EDGE)
def homologues(rng: Generator, domain: Domain) -> Iterator[Args]:
    even = 0.54 * np.arange(12) - 0.7  # one methylene apart
    for logp in even, even[::-1], _spread(rng, 6), np.repeat(even[::2], [1, 7, 2, 1, 9, 3]):
        yield series(rng, logp.copy())


@input_kind("narrow, wide and distant ranges", Tag.EDGE)
def ranges(rng: Generator, domain: Domain) -> Iterator[Args]:
    for low, high in (-0.5, 1), (-8, -3), (9, 15), (-6, 18), (38, 44):
        yield series(rng, _spread(rng, 20, low, high), noise=0.02 * (high - low))
    yield series(rng, np.append(_spread(rng, 14, 0, 3), 9))


@input_kind("unusual activities", Tag.EDGE)
def unusual_activities(rng: Generator, domain: Domain) -> Iterator[Args]:
    for factor, shift in (-1, 0), (1e-3, 0), (1e3, 0), (1, 1e4):
        logp, y = series(rng, _spread(rng, 15))
        yield logp, factor * y + shift


@input_kind("several minima", Tag.EDGE)
def several_minima(rng: Generator, domain: Domain) -> Iterator[Args]:
    # A peak and a dip, of which the curve can follow only one. The better lies to one side, the worse near the middle.
    for side in 1, -1, 1, -1:
        while True:
            logp = _spread(rng, 30, -5, 5)
            y = reference.bent(logp - rng.uniform(3.1, 3.5)) - rng.uniform(0.37, 0.43) * reference.bent(logp + 0.5)
            y += rng.normal(0, 0.03, len(y))
            sums = scan(logp, y)
            best, middle = sums.argmin(), SCANNED_BENDS // 2
            if best > middle and sums[middle:best].max() > CLEAR * sums[middle] and _dips(logp, y)[1] > CLEAR:
                yield 3 + side * logp, y
                break


@input_kind("whole and broken blocks", Tag.EDGE)
def blocks(rng: Generator, domain: Domain) -> Iterator[Args]:
    for count in 16, 17, 65, 257, 1_025:
        logp, y = series(rng, np.sort(_spread(rng, count)))
        y[-1] -= np.sqrt(count) / 2  # so that a lost row shows
        yield logp, y


@input_kind("a line, a constant or four compounds", Tag.DEGENERATE)
def undecided(rng: Generator, domain: Domain) -> Iterator[Args]:
    logp = _spread(rng, 9)
    yield logp, 0.7 * logp + 2
    yield logp, np.full(9, 5.0)
    logp = np.array([0.0, 2, 4, 6])
    yield logp, reference.curve(logp, 1, 2, -rng.uniform(2.5, 3.5), 3)


@input_kind("many compounds", Tag.COSTLY | Tag.RACY | Tag.LARGE)
def many(rng: Generator, domain: Domain) -> Iterator[Args]:
    logp, y = series(rng, np.sort(_spread(rng, 5_303)))
    yield logp, y + 0.3 * np.sin(3 * logp)  # so that no part of the rows has the fit of all


def _is_undecided(logp: Floats, y: Floats) -> bool:
    return len(np.unique(logp)) < 5 or design.rank(np.column_stack([logp, y + (not y.any())])) < 2


def _variations(rng: Generator, domain: Domain, logp: Floats, y: Floats) -> Iterator[tuple[str, Args]]:
    yield "new activities", (logp, 1 - 2 * y)
    yield "new log P", (1 - logp, y)


def _disguise(rng: Generator, domain: Domain, logp: Floats, y: Floats) -> Changed:
    order, factor = rng.permutation(len(y)), rng.uniform(0.8, 1.2)
    args = logp[order] + rng.uniform(-0.1, 0.1), factor * y[order]
    return Changed(args, "shifted, scaled and reordered", lambda curve: curve[np.argsort(order)] / factor)


def _shrink(args: Args, still_fails: Fails, worst: int) -> None:
    def fails(args: Args) -> bool:
        # Stay among inputs that a sound search must get right.
        varied = len(np.unique(args[0])) > 5 and np.ptp(args[0]) > 1 and not _is_undecided(*args)
        return varied and _dips(*args)[1] > CLEAR and still_fails(args)

    rounder_numbers(fewer_rows(args, (0, 1), fails), fails)


def _workload(count: int) -> Args:
    rng = np.random.default_rng(0)
    return series(rng, _spread(rng, count))


PEERS = "molgauge.implementations.qsar.peers.scipy_bilinear"

bilinear = Method(
    "bilinear",
    "Least-squares a, b, log_beta and c of y = a·logp − b·log₁₀(10^(log_beta + logp) + 1) + c",
    reference=reference.bilinear,
    answer="any",
    read=_read,
    label=lambda index, logp, y: f"the curve at logp = {logp[index]:.6g}",
    shape=lambda logp, y: (len(logp),),
    inputs=(
        analogues,
        homologues,
        ranges,
        unusual_activities,
        several_minima,
        blocks,
        undecided,
        many,
        invalid("a NaN log P", analogues, lambda logp, y: (with_last(logp, np.nan), y)),
        invalid("an infinite activity", analogues, lambda logp, y: (logp, with_last(y, np.inf))),
        invalid("unequal lengths", analogues, lambda logp, y: (logp, y[:-1])),
        invalid("three values of log P", analogues, lambda logp, y: (np.resize(logp[:3], len(y)), y)),
    ),
    degenerate=_is_undecided,
    laws=[planted_curve, beats_a_scan],
    variations=_variations,
    disguise=_disguise,
    shrink=_shrink,
    files=files.series,
    classes={"exact": Exact},
    workloads={"series": Workload("a peak in log P from −1 to 6, with noise of 0.2", _workload, (20, 200, 10_000))},
    starter=Implementation("starter", "molgauge.catalog.qsar.starters.bilinear:bilinear"),
    implementations=(
        Implementation("cpu", "molgauge.implementations.qsar.cpu_bilinear:bilinear", role="tuned"),
        Implementation("reference", "molgauge.reference.qsar.bilinear:bilinear", role="plain"),
        peer("scipy", f"{PEERS}:from_five_starts", Accuracy()),
        peer("scipy-one-start", f"{PEERS}:from_one_start", Accuracy(), module="scipy"),
    ),
    item="compound",
    synonyms={"logp": ("log_p", "x", "pi"), "y": ("activity", "activities")},
)

"""A method that takes no time, for testing the harness: the distance of each point from the origin."""

import numpy as np

from molgauge.declare.inputs import Tag, input_kind
from molgauge.declare.method import Method, Workload
from molgauge.declare.shrinking import fewer_rows, rounder_numbers
from molgauge.declare.symmetry import Changed, Transform, invariant


def lengths(xyz, factor):
    if not np.isfinite(xyz).all():
        raise ValueError("xyz is not finite")
    return factor * np.linalg.norm(xyz, axis=1)


@input_kind("cloud", Tag.TYPICAL | Tag.REALISTIC)
def cloud(rng, domain):
    for count in (3, 40):
        yield rng.normal(0, 10, (count, 3)), float(domain.uniform(rng, "factor", 1, 2))


@input_kind("no points", Tag.DEGENERATE)
def empty(rng, domain):
    yield np.empty((0, 3)), float(domain.clip("factor", 1))


@input_kind("a NaN", Tag.INVALID)
def not_a_number(rng, domain):
    yield np.full((1, 3), np.nan), float(domain.clip("factor", 1))


def _rolled(rng, domain, xyz, factor):
    start = rng.integers(max(len(xyz), 1))
    flipped = np.roll(xyz, -start, axis=0) * rng.choice([-1, 1], xyz.shape)
    return Changed((flipped, factor), "", lambda values: np.roll(values, start))


mirror = Transform("mirror", "Negating changes nothing.", lambda rng, domain, xyz, k: Changed((-xyz, k), "negated"))

toy = Method(
    "toy",
    "Distances from the origin",
    reference=lengths,
    shape=lambda xyz, factor: (len(xyz),),
    inputs=(cloud, empty, not_a_number),
    laws=[invariant(mirror)],
    variations=lambda rng, domain, xyz, factor: iter([("new points", (xyz + 1, factor))]),
    disguise=_rolled,
    shrink=lambda args, fails, worst: rounder_numbers(fewer_rows(args, [0], fails), fails),
    degenerate=lambda xyz, factor: len(xyz) == 0,
    workloads={"cloud": Workload("points", lambda n: (np.random.default_rng(0).random((n, 3)), 1.5), sizes=(50, 500))},
    item="point",
    dimensions={"xyz": 1, "result": 1},
    synonyms={"xyz": ("points",), "factor": ("k",)},
    factors={0.1: "the result is in nm"},
)

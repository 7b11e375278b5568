"""The method `chain`: random freely jointed chains."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from molgauge.catalog.chain.chain_laws import LAWS
from molgauge.declare.arguments import Args, Seed
from molgauge.declare.implementation import Implementation
from molgauge.declare.inputs import Domain, InputKind, Tag, invalid
from molgauge.declare.judge import Judge
from molgauge.declare.method import Method, Workload
from molgauge.declare.shrinking import Fails, first_failing, smallest_count
from molgauge.declare.symmetry import Changed
from molgauge.reference.chain.freely_jointed import chains


def _kind(name: str, tags: Tag, *shapes: tuple[int, int], lengths: tuple[float, float] = (0.4, 4.0)) -> InputKind:
    """Return the kind of input that has these numbers of segments and chains."""

    def draw(rng: Generator, domain: Domain) -> Iterator[Args]:
        for segments, count in shapes:
            length = float(domain.clip("length", np.exp(rng.uniform(*np.log(lengths)))))
            yield int(domain.clip("segments", segments)), length, int(domain.clip("count", count)), Seed.drawn(rng)

    return InputKind(name, draw, tags)


def _variations(
    rng: Generator, domain: Domain, segments: int, length: float, count: int, seed: Seed
) -> Iterator[tuple[str, Args]]:
    yield "a new length and seed", (segments, float(domain.clip("length", 1.5 * length)), count, Seed.drawn(rng))
    yield "a new length", (segments, float(domain.clip("length", 0.5 * length)), count, seed)


def _shrink(args: Args, fails: Fails, worst: int) -> None:
    args = smallest_count(smallest_count(args, 2, fails), 0, fails)
    first_failing(first_failing(args, 1, [1.0, 2.0, round(args[1], 1) or args[1]], fails), 3, [Seed(0)], fails)


def _workload(segments: int, count: int) -> Workload:
    return Workload(
        f"{count:,} chains of {segments} segments",
        lambda bonds: (segments, 1.0, bonds // segments, Seed(0)),
        [segments * count],
    )


few_chains = _kind("a few chains", Tag.TYPICAL, (12, 5), (50, 20))

chain = Method(
    "chain",
    "Beads of random freely jointed chains, from any origin",
    reference=chains,
    answer="random",
    shape=lambda segments, length, count, rng: (count, segments + 1, 3),
    inputs=(
        few_chains,
        _kind("one bond, or one chain", Tag.EDGE, (1, 1), (2, 1), (1, 7), (30, 1), (2, 3), (3, 3)),
        _kind("very short bonds", Tag.EDGE, (9, 4), lengths=(1e-4, 1e-3)),
        _kind("very long bonds", Tag.EDGE, (9, 4), lengths=(100, 1000)),
        _kind("whole and broken blocks", Tag.EDGE, *((n, 3) for n in (7, 8, 9, 63, 64, 65, 255, 256, 257, 1025))),
        _kind("whole and broken batches", Tag.EDGE, *((5, n) for n in (7, 8, 9, 63, 64, 65, 250, 256, 257, 1025))),
        _kind("no bonds, or no chains", Tag.DEGENERATE, (0, 3), (4, 0)),
        # A drift of 1% of a bond, added before the bond is scaled, takes this many to show in any direction.
        _kind("two million bonds", Tag.COSTLY, (250, 8_000)),
        _kind("many short chains", Tag.COSTLY | Tag.RACY | Tag.LARGE, (12, 5_003), (2, 70_001)),
        _kind("hundreds of chains", Tag.COSTLY, (64, 250)),
        _kind("very long chains", Tag.COSTLY, (110_003, 2)),
        invalid("a negative number of segments", few_chains, lambda segments, *rest: (-1, *rest)),
        invalid("a negative count", few_chains, lambda segments, length, count, seed: (segments, length, -1, seed)),
        invalid("a negative length", few_chains, lambda segments, length, *rest: (segments, -length, *rest)),
        invalid("a NaN length", few_chains, lambda segments, length, *rest: (segments, np.nan, *rest)),
    ),
    degenerate=lambda segments, length, count, rng: not (segments and count),
    laws=LAWS,
    variations=_variations,
    disguise=lambda rng, domain, *args: Changed((*args[:3], Seed.drawn(rng)), "with a new seed"),
    shrink=_shrink,
    classes={"exact": Judge},
    workloads={"short": _workload(64, 250), "long": _workload(512, 6_000)},
    starter=Implementation("starter", "molgauge.catalog.chain.starters.chain:chains"),
    implementations=(
        Implementation("cpu", "molgauge.implementations.chain.cpu_chains:chains", role="tuned"),
        Implementation("reference", "molgauge.reference.chain.freely_jointed:chains", role="plain"),
    ),
    item="bond",
    size=lambda segments, length, count, rng: segments * count,
    unit="Å",
    dimensions={"length": 1, "result": 1},
    synonyms={
        "segments": ("steps", "bonds"),
        "length": ("b", "bond"),
        "count": ("chains", "samples", "batch"),
        "rng": ("generator", "random"),
    },
)

"""Every input of `sasa` with weights of either sign, and inputs whose weights are unusual."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from molgauge.catalog.surface import ordinary
from molgauge.catalog.surface.sasa import sasa
from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Domain, InputKind, Tag, input_kind, invalid, with_last
from molgauge.reference.arrays import Floats


def random_weights(rng: Generator, domain: Domain, atoms: int) -> Floats:
    return domain.uniform(rng, "weights", -1, 1, atoms)


def weighted(kind: InputKind) -> InputKind:
    """Return the same kind of input, with a weight for each radius."""

    def draw(rng: Generator, domain: Domain) -> Iterator[Args]:
        for xyz, radii, probe in kind.draw(rng, domain):
            yield xyz, radii, probe, random_weights(rng, domain, len(radii))

    return replace(kind, draw=draw)


clusters, fragments, pair = map(weighted, (ordinary.clusters, ordinary.fragments, ordinary.pair))


@input_kind("unusual weights", Tag.EDGE)
def unusual_weights(rng: Generator, domain: Domain) -> Iterator[Args]:
    atoms = 24
    spheres = ordinary.cluster(rng, domain, ordinary.heavy_atoms(rng, domain, atoms))
    mixed, outermost = rng.uniform(-1, 1, atoms), spheres[0][:, 0].argmax()
    for weights in (
        np.ones(atoms),
        np.eye(atoms)[outermost],
        np.zeros(atoms),
        np.full(atoms, -0.5),
        mixed * (np.arange(atoms) % 2),
        np.resize([1.0, -1.0], atoms),  # which total zero
        rng.choice([0.016, -0.006, -0.024, -0.05], atoms),  # as by type of atom
        1e-12 * mixed,
        1e9 * mixed,
    ):
        yield *spheres, domain.clip("weights", weights)


# The slightest overlap pulls with full force, and in a protein few such overlaps are exposed.
@input_kind("many atoms, some barely touching", Tag.COSTLY)
def large_and_grazing(rng: Generator, domain: Domain) -> Iterator[Args]:
    radii = ordinary.heavy_atoms(rng, domain, int(rng.integers(5200, 5400)))
    yield ordinary.spheres(domain, ordinary.thin_gas(rng, radii, ordinary.water(domain), barely=True), radii)


INPUTS = (
    *(weighted(kind) for kind in sasa.inputs if kind.tags & (Tag.TYPICAL | Tag.EDGE)),
    unusual_weights,
    *(weighted(kind) for kind in sasa.inputs if not kind.tags & (Tag.TYPICAL | Tag.EDGE)),
    weighted(large_and_grazing),
    invalid("a NaN weight", clusters, lambda *args: (*args[:3], with_last(args[3], np.nan))),
    invalid("too few weights", clusters, lambda *args: (*args[:3], args[3][:-1])),
)

"""The method `rg`: the radius of gyration of weighted points."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import pdist

from molgauge.catalog import files, motions
from molgauge.catalog.chain import weighted_points
from molgauge.catalog.space import placed, turned
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args
from molgauge.declare.implementation import Implementation, peer
from molgauge.declare.inputs import Domain, InputKind, Tag, Values
from molgauge.declare.judge import Judge, Measurement
from molgauge.declare.law import Trial, law
from molgauge.declare.method import Method, Workload
from molgauge.declare.shrinking import Fails, fewer_rows, first_failing, rounder_numbers
from molgauge.declare.symmetry import Changed, Transform, invariant
from molgauge.reference.arrays import Floats
from molgauge.reference.chain.rg import radius_of_gyration

# Beads in a plane, their masses, and Rg².
WORKED = (
    ([(0, 0), (1, 0)], [1, 1], 1 / 4),
    ([(0, 0), (10, 0)], [1, 3], 75 / 4),
    ([(0, 0), (1, 0), (1, 1)], [1, 1, 1], 4 / 9),
    ([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], [1] * 5, 0.48),
    ([(0, 0), (1, 0), (0, 0), (1, 0), (0, 0)], [1] * 5, 0.24),
)


class Exact(Judge):
    def round_off(self, args: Args, values: Values) -> Values:
        """Allow for rounding each coordinate, for a centre summed one atom at a time, and for the sum of squares."""
        xyz, masses = args
        # Rounding errors add as a random walk, except that equal terms round alike.
        epsilon, steps = self.accuracy.epsilon, 16 + max(4 * np.sqrt(len(masses)), len(masses) / 16)
        farthest, extent = np.abs(xyz[masses > 0]).max(), np.ptp(xyz, axis=0).max()
        about_first = np.average(np.sum((xyz - xyz[0]) ** 2, axis=1), weights=masses)
        in_square = (steps * epsilon * farthest) ** 2 + epsilon * (2 * steps * about_first + 64 * extent**2)
        return 16 * epsilon * farthest + np.hypot(values, np.sqrt(in_square)) - np.abs(values)


def _worked_inputs(rng: Generator, domain: Domain) -> Iterator[Args]:
    for beads, masses, _ in WORKED:
        yield np.column_stack([beads, np.zeros(len(beads))]), np.array(masses, dtype=np.float64)


@law(
    "worked-cases",
    "Small chains have the values that are worked out by hand.",
    on=(InputKind("worked case", _worked_inputs, Tag.DEGENERATE),),
    shrinks=False,
)
def worked_cases(trial: Trial, rng: Generator, xyz: Floats, masses: Floats) -> Iterator[Measurement]:
    square = next(square for beads, _, square in WORKED if np.array_equal(beads, xyz[:, :2]))
    yield Measurement((xyz, masses), np.sqrt(np.array(square)), trial(xyz, masses))


@law("pair-identity", "Rg² is the sum over pairs of mᵢ mⱼ |rᵢ − rⱼ|², over the total mass squared.")
def pair_identity(trial: Trial, rng: Generator, xyz: Floats, masses: Floats) -> Iterator[Measurement]:
    shares = masses / masses.sum()
    square = np.outer(shares, shares)[np.triu_indices(len(shares), 1)] @ pdist(xyz, "sqeuclidean")
    yield Measurement((xyz, masses), np.sqrt(square), trial(xyz, masses))


def _reordered(rng: Generator, domain: Domain, xyz: Floats, masses: Floats) -> Changed:
    order = rng.permutation(len(masses))
    return Changed((xyz[order], masses[order]), "with the atoms in another order")


def _scaled(rng: Generator, domain: Domain, xyz: Floats, masses: Floats) -> Changed:
    k = rng.choice([1e-3, 0.1, 3.0, 10.0]).item()
    return Changed((k * xyz, masses), f"with all lengths times {k:g}", lambda rg: k * rg)


def _reweighed(rng: Generator, domain: Domain, xyz: Floats, masses: Floats) -> Changed:
    k = rng.choice([1e-3, 0.3, 1e3]).item()
    return Changed((xyz, k * masses), f"with all masses times {k:g}")


def _variations(rng: Generator, domain: Domain, xyz: Floats, masses: Floats) -> Iterator[tuple[str, Args]]:
    middle = np.arange(len(masses)) == len(masses) // 2
    yield "one atom moved", (placed(domain, xyz + 10.0 * middle[:, None]), masses)
    yield "new masses", (xyz, domain.clip("masses", masses * (1 + 3 * middle)))


def _disguise(rng: Generator, domain: Domain, xyz: Floats, masses: Floats) -> Changed:
    # A new size too, since a cache of one number would survive any rigid motion.
    k, start = rng.uniform(0.9, 1.0), rng.integers(len(masses))
    args = placed(domain, k * turned(rng, np.roll(xyz, start, axis=0))), np.roll(masses, start)
    return Changed(args, "after a rotation and a change of scale", lambda rg: rg / k)


def _shrink(args: Args, still_fails: Fails, worst: int) -> None:
    def fails(args: Args) -> bool:
        return bool(args[1].sum() > 0) and still_fails(args)

    args = fewer_rows(args, (0, 1), fails)
    args = first_failing(args, 0, [args[0] - args[0][0]], fails)
    rounder_numbers(first_failing(args, 1, [np.ones(len(args[1]))], fails), fails)


rg = Method(
    "rg",
    "Radius of gyration",
    reference=radius_of_gyration,
    shape=lambda xyz, masses: (),
    inputs=weighted_points.KINDS,
    degenerate=weighted_points.degenerate,
    laws=[
        worked_cases,
        pair_identity,
        invariant(motions.rotation),
        invariant(motions.translation),
        invariant(motions.reflection),
        invariant(Transform("atom-order", "Reordering the atoms does not change the answer.", _reordered)),
        invariant(Transform("scale", "Multiplying all lengths by k multiplies the answer by k.", _scaled)),
        invariant(Transform("mass-unit", "Multiplying all masses by k does not change the answer.", _reweighed)),
    ],
    variations=_variations,
    disguise=_disguise,
    shrink=_shrink,
    classes={"exact": Exact},
    workloads={
        "coil": Workload(
            "a random coil with masses like those of a protein's atoms",
            lambda atoms: weighted_points.coil(np.random.default_rng(0), Domain(), atoms),
            sizes=(1_000, 1_000_000),
        )
    },
    files=files.weighted_points,
    starter=Implementation("starter", "molgauge.catalog.chain.starters.rg:radius_of_gyration"),
    implementations=(
        Implementation("cpu", "molgauge.implementations.chain.cpu_rg:radius_of_gyration", role="tuned"),
        Implementation("reference", "molgauge.reference.chain.rg:radius_of_gyration", role="plain"),
        peer("mdtraj", "molgauge.implementations.chain.peers.mdtraj:radius_of_gyration", Accuracy(float32=True)),
        peer(
            "mdanalysis",
            "molgauge.implementations.chain.peers.mdanalysis:radius_of_gyration",
            Accuracy(float32=True),
            module="MDAnalysis",
        ),
    ),
    item="atom",
    unit="Å",
    dimensions={"xyz": 1, "result": 1},
    synonyms={"xyz": motions.OTHER_NAMES, "masses": ("mass", "m", "weights", "w")},
    factors={0.1: 'the result is in nm: multiply by 10, or declare length-unit = "nm"'},
)

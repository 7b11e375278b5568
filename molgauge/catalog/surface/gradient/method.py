"""The method `sasa-gradient`."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from molgauge.catalog import files
from molgauge.catalog.surface import ordinary, shrink
from molgauge.catalog.surface.gradient import transforms
from molgauge.catalog.surface.gradient.inputs import INPUTS, random_weights, weighted
from molgauge.catalog.surface.gradient.judges import ExactGradient
from molgauge.catalog.surface.gradient.laws import LAWS
from molgauge.catalog.surface.gradient.truth import true_gradient
from molgauge.catalog.surface.likely import ROUND_NUMBERS
from molgauge.catalog.surface.sasa import on_gpu, sasa
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args
from molgauge.declare.implementation import ANGSTROMS_PER_UNIT, Implementation
from molgauge.declare.inputs import Domain
from molgauge.declare.judge import MeanError
from molgauge.declare.law import Trial
from molgauge.declare.method import Method, Workload
from molgauge.declare.shrinking import Fails, first_failing, rounder_numbers
from molgauge.reference.surface.gradient import gradient

WEIGHTS = 3  # their place among the arguments
PROTEINS = sasa.workloads["proteins"]


def _shrink(args: Args, fails: Fails, worst: int) -> None:
    args = shrink.shrink(args, fails, worst, (*shrink.PER_ATOM, WEIGHTS))
    rounder_numbers(first_failing(args, WEIGHTS, [np.ones_like(args[WEIGHTS])], fails), fails, [WEIGHTS])


def _likely_classes(trial: Trial, rng: Generator, claimed: Accuracy) -> Iterator[Accuracy]:
    if claimed.name != "tolerance":
        yield replace(claimed, float32=True)
    args = next(weighted(ordinary.protein).draw(rng, trial.domain))
    truth = true_gradient(*args)
    error = np.abs(trial(*args) - truth).mean()
    if 1e-6 < error < np.abs(truth).mean() / 2:  # neither right on proteins, nor little better than zeros
        yield from (Accuracy("tolerance", float(limit)) for limit in ROUND_NUMBERS[1.05 * error <= ROUND_NUMBERS][:3:2])


def _proteins(atoms: int) -> Args:
    return *PROTEINS.build(atoms), random_weights(np.random.default_rng(0), Domain(), atoms)


sasa_gradient = Method(
    "sasa-gradient",
    "Gradient of a weighted sum of solvent-accessible areas",
    reference=gradient,
    quick_reference=true_gradient,
    shape=lambda xyz, radii, probe, weights: (len(xyz), 3),
    inputs=INPUTS,
    degenerate=lambda *args: sasa.degenerate(*args[:WEIGHTS]),
    laws=LAWS,
    variations=transforms.variations,
    disguise=transforms.disguise,
    shrink=_shrink,
    classes={"exact": ExactGradient, "tolerance": MeanError},
    likely_classes=_likely_classes,
    workloads={"proteins": Workload(f"{PROTEINS.description}, and weights from −1 to 1", _proteins, PROTEINS.sizes)},
    implementations=(
        Implementation("cpu", "molgauge.implementations.surface.cpu:gradient", role="tuned"),
        on_gpu("cuda", "gradient"),
        Implementation("reference", "molgauge.reference.surface.gradient:gradient", role="plain"),
    ),
    label=lambda index, *args: f"{'xyz'[index % 3]} of atom {index // 3}",
    files=files.weighted_spheres,
    item="atom",
    unit="Å²/Å",
    dimensions={**sasa.dimensions, "result": 1},
    synonyms={**sasa.synonyms, "weights": ("w", "weight", "sigma", "sigmas", "coefficients")},
    added_to=sasa.added_to,
    factors={
        -1.0: "these are the forces, which are the gradient negated",
        0.5: "half of each arc's term is missing",
        2.0: "each pair of atoms is counted twice",
        0.1: 'the gradient is in nm²/nm: multiply by 10, or declare length-unit = "nm"',
        1 / ANGSTROMS_PER_UNIT["bohr"]: "the gradient is in bohr²/bohr",
    },
)

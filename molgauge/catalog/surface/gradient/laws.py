"""The laws of the gradient of Σ wᵢAᵢ, beside the generic ones."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from molgauge.catalog import motions
from molgauge.catalog.surface.gradient import inputs, transforms
from molgauge.catalog.surface.survey import survey
from molgauge.declare.inputs import Tag
from molgauge.declare.judge import Measurement
from molgauge.declare.law import Trial, law
from molgauge.declare.symmetry import invariant
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.exact import TURN

STEP = 1e-5  # of the smallest radius
COORDINATES = 3  # of each input, that are tried by central differences


@law(
    "closed-form", "Two spheres that cut each other lose caps of area 2πRh, whose slopes are known.", on=(inputs.pair,)
)
def closed_form(
    trial: Trial, rng: Generator, xyz: Floats, radii: Floats, probe: float, weights: Floats
) -> Iterator[Measurement]:
    args, grown, expected = (xyz, radii, probe, weights), radii + probe, np.zeros_like(xyz)
    if len(radii) == 2 and np.ptp(grown) < (distance := np.linalg.norm(xyz[1] - xyz[0])) < grown.sum():
        slope = weights @ (TURN * grown * (1 - (grown**2 - grown[::-1] ** 2) / distance**2) / 2)
        expected = slope * (xyz - xyz[::-1]) / distance
    yield Measurement(args, expected, trial(*args))


@law(
    "central-differences",
    "Away from kinks, the gradient is the central difference of the exact areas' weighted sum.",
    on=(inputs.clusters,),
    draws=3,
    classes=("exact",),
)
def central_differences(
    trial: Trial, rng: Generator, xyz: Floats, radii: Floats, probe: float, weights: Floats
) -> Iterator[Measurement]:
    args = xyz, radii, probe, weights
    answer, step = trial(*args), STEP * ((radii + probe).min(initial=np.inf) or 1.0)
    expected, unsure = answer.copy(), np.zeros_like(answer)
    for place in rng.permutation(xyz.size)[:COORDINATES]:
        nudge = step * (np.arange(xyz.size) == place).reshape(xyz.shape)
        sums = np.array([survey(xyz + k * nudge, radii, probe).areas for k in range(-2, 3)]) @ weights
        expected.flat[place] = (sums[3] - sums[1]) / (2 * step)
        # Together these differences exceed the central one's own error, also if a kink lies within the step.
        unsure.flat[place] = (np.abs(np.diff(sums, 3)).sum() + np.abs(np.diff(sums, 4)).sum()) / step
    yield Measurement(args, expected, answer, allowed=trial.judge.allowance(args, answer) + unsure)


@law(
    "no-net-force",
    "The forces sum to zero, and so do their torques.",
    on=(inputs.clusters, inputs.fragments),
    draws=3,
    classes=("exact",),
)
def no_net_force(trial: Trial, rng: Generator, xyz: Floats, *rest: Floats) -> Iterator[Measurement]:
    args, arms = (xyz, *rest), xyz - xyz[:1]
    answer = trial(*args)
    each = trial.judge.allowance(args, answer).max(axis=1)
    if np.isfinite(each).all():
        totals = np.concatenate([answer.sum(axis=0), np.cross(arms, answer).sum(axis=0)])
        allowed = np.repeat([each.sum(), each @ np.abs(arms).sum(axis=1)], 3)
        names = [f"{total} {axis}" for total in ("force along", "torque about") for axis in "xyz"]
        yield Measurement(args, np.zeros(6), totals, allowed=allowed, labels=names.__getitem__)


@law(
    "linear",
    "The gradient for a sum of weights is the sum of their gradients.",
    on=Tag.TYPICAL | Tag.DEGENERATE,
    draws=3,
    realistic=False,
)
def linear(
    trial: Trial, rng: Generator, xyz: Floats, radii: Floats, probe: float, weights: Floats
) -> Iterator[Measurement]:
    others, share = inputs.random_weights(rng, trial.domain, len(weights)), rng.uniform(0.2, 0.8)
    first, second, mixed = ((xyz, radii, probe, w) for w in (weights, others, share * weights + (1 - share) * others))
    yield Measurement.between(
        [(first, trial(*first)), (second, trial(*second))],
        (mixed, trial(*mixed)),
        "for a blend of two sets of weights",
        lambda a, b: share * a + (1 - share) * b,
    )


LAWS = (
    closed_form,
    central_differences,
    no_net_force,
    linear,
    invariant(transforms.rotation),
    invariant(motions.translation),
    invariant(transforms.reflection),
    invariant(transforms.atom_order),
    invariant(transforms.scale),
    invariant(transforms.probe_in_radii),
)

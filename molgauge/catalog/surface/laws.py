"""The laws of solvent-accessible surface area, beside the generic ones."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from molgauge.catalog import motions
from molgauge.catalog.space import directions, grid_sites, turned
from molgauge.catalog.surface import degenerate, ordinary, transforms
from molgauge.catalog.surface.judges import Exact
from molgauge.catalog.surface.molecules import centred, radii_of, spheres
from molgauge.catalog.surface.survey import survey
from molgauge.declare.inputs import InputKind, Tag
from molgauge.declare.judge import Judge, MeanError, Measurement, Objection, beyond
from molgauge.declare.law import Law, Trial, law
from molgauge.declare.symmetry import invariant
from molgauge.formats.proteins import bundled_proteins
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.exact import SPHERE

ROTATIONS = 16


@law(
    "closed-forms",
    "One sphere has the area 4πR², and each of two loses a cap of area 2πRh.",
    on=(ordinary.lone_atom, ordinary.pair),
)
def closed_forms(trial: Trial, rng: Generator, xyz: Floats, radii: Floats, probe: float) -> Iterator[Measurement]:
    grown, heights = radii + probe, np.zeros(len(radii))
    if len(radii) == 2:
        distance = np.linalg.norm(xyz[1] - xyz[0])
        heights = np.clip(grown - (distance**2 + grown**2 - grown[::-1] ** 2) / (2 * distance), 0, 2 * grown)
    yield Measurement((xyz, radii, probe), SPHERE * grown * (grown - heights / 2), trial(xyz, radii, probe))


@law("identical-spheres", "Identical spheres total one sphere, shared in any way.", on=(degenerate.copies,))
def identical_spheres(trial: Trial, rng: Generator, xyz: Floats, radii: Floats, probe: float) -> Iterator[Measurement]:
    yield Measurement((xyz, radii, probe), SPHERE * (radii + probe) ** 2 / len(radii), trial(xyz, radii, probe))


def _to_round_off(judge: Judge, measurement: Measurement) -> Objection | None:
    """No number of samples excuses an impossible area, but a model's mean error may."""
    if isinstance(judge, Exact):
        return beyond(measurement, judge.round_off(measurement.args, measurement.expected))
    return judge.objection(measurement)


@law(
    "bounds",
    "No area is negative, or more than the atom's whole sphere.",
    on=Tag.TYPICAL | Tag.EDGE | Tag.DEGENERATE,
    draws=3,
    judge=_to_round_off,
)
def bounds(trial: Trial, rng: Generator, xyz: Floats, radii: Floats, probe: float) -> Iterator[Measurement]:
    args = xyz, radii, probe
    areas = trial(*args)
    yield Measurement(args, np.zeros(len(radii)), areas, relation="at least")
    yield Measurement(args, SPHERE * (radii + probe) ** 2, areas, relation="at most")


@law("far-groups", "Groups that do not touch have the areas that each has alone.", draws=2)
def far_groups(trial: Trial, rng: Generator, xyz: Floats, radii: Floats, probe: float) -> Iterator[Measurement]:
    if len(radii):
        gap = 2 * np.linalg.norm(np.ptp(xyz, axis=0)) + 4 * (radii.max() + probe)
        first, second = (xyz, radii, probe), (turned(rng, xyz)[::-1] + gap * directions(rng, 1), radii[::-1], probe)
        both = np.vstack([xyz, second[0]]), np.concatenate([radii, second[1]]), probe
        alone = [(args, trial(*args)) for args in (first, second)]
        yield Measurement.between(alone, (both, trial(*both)), "beside a distant copy", lambda *parts: np.hstack(parts))


@law("new-atom", "Adding an atom raises no other atom's area.", draws=3, realistic=False)
def new_atom(trial: Trial, rng: Generator, xyz: Floats, radii: Floats, probe: float) -> Iterator[Measurement]:
    if len(radii):
        before, beside = (xyz, radii, probe), rng.integers(len(radii))
        size = radii[beside] + probe
        after = np.vstack([xyz, xyz[beside] + size * directions(rng, 1)]), np.append(radii, radii[beside]), probe
        yield Measurement.between(
            [(before, trial(*before))],
            (after, trial(*after)),
            "with one more atom",
            lambda areas: np.append(areas, SPHERE * size**2),
            relation="at most",
        )


def _over_rotations(trial: Trial, rng: Generator, xyz: Floats, radii: Floats, probe: float) -> Iterator[Measurement]:
    answers = np.array([trial(*spheres(trial.domain, turned(rng, xyz), radii, probe)) for _ in range(ROTATIONS)])
    truth = np.broadcast_to(survey(xyz, radii, probe).areas, answers.shape)
    yield Measurement((xyz, radii, probe), truth, answers, f"over {ROTATIONS} random rotations")


scatter = Law(
    "scatter",
    "Over random rotations, errors are no larger than those of even samples.",
    _over_rotations,
    on=(ordinary.protein,),
    draws=1,
    classes=("points", "slices"),
    shrinks=False,  # a statistic needs all its atoms
    judge=lambda judge, measurement: judge.scatter(measurement),
)
bias = replace(
    scatter,
    name="bias",
    statement="Over random rotations, errors average to zero.",
    on=(ordinary.grazing, ordinary.protein),
    judge=lambda judge, measurement: judge.bias(measurement),
)


@law(
    "mean-error",
    "The mean absolute error over all the bundled proteins is within the tolerance.",
    on=(InputKind("all the bundled proteins", lambda rng, domain: iter([()]), Tag.REALISTIC),),
    classes=("tolerance",),
    shrinks=False,
    judge=MeanError.over_everything,
)
def mean_error(trial: Trial, rng: Generator) -> Iterator[Measurement]:
    chains = bundled_proteins()
    answers = [trial(*spheres(trial.domain, turned(rng, centred(chain)), radii_of(chain))) for chain in chains]
    apart = [centred(chain) + site for chain, site in zip(chains, grid_sites(len(chains), 500), strict=True)]
    truth = survey(
        *spheres(trial.domain, np.vstack(apart), np.concatenate([radii_of(chain) for chain in chains]))
    ).areas
    yield Measurement((), truth, np.concatenate(answers), f"over {len(chains)} proteins")


LAWS = (
    closed_forms,
    identical_spheres,
    bounds,
    invariant(motions.rotation),
    invariant(motions.translation),
    invariant(motions.reflection),
    invariant(transforms.atom_order),
    invariant(transforms.scale),
    invariant(transforms.probe_in_radii),
    far_groups,
    new_atom,
    scatter,
    bias,
    mean_error,
)

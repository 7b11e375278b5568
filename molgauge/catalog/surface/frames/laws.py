"""The laws of areas in a trajectory, beside the generic ones."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

import numpy as np
from numpy.random import Generator

from molgauge.catalog import motions
from molgauge.catalog.space import turned
from molgauge.catalog.surface import laws, likely, ordinary
from molgauge.catalog.surface.frames import inputs, transforms
from molgauge.catalog.surface.frames.judges import EachFrame
from molgauge.catalog.surface.frames.trajectories import of_one_frame, trajectory
from molgauge.catalog.surface.judges import Exact
from molgauge.catalog.surface.sasa import sasa
from molgauge.catalog.surface.survey import survey
from molgauge.catalog.surface.transforms import atom_order, probe_in_radii, scale
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Domain, InputKind, Tag, Values
from molgauge.declare.judge import Measurement, Objection, beyond
from molgauge.declare.law import Law, Trial, law
from molgauge.declare.symmetry import Transform, invariant
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.exact import SPHERE


class _OneFrame:
    """An implementation of `sasa-frames` as one of `sasa`, for the laws that only make plain calls."""

    method = sasa

    def __init__(self, trial: Trial) -> None:
        self.trial, self.domain = trial, of_one_frame(trial.domain)

    def __call__(self, xyz: Floats, radii: Floats, probe: float) -> Values:
        return self.trial(xyz[None], radii, probe)[0]


@law("frame-alone", "Each frame has the areas that it has alone.", draws=3)
def frame_alone(trial: Trial, rng: Generator, frames: Floats, radii: Floats, probe: float) -> Iterator[Measurement]:
    args, singles = (frames, radii, probe), [(xyz[None], radii, probe) for xyz in frames]
    alone = [(single, trial(*single)) for single in singles]
    yield Measurement.between(alone, (args, trial(*args)), "against each frame alone", lambda *rows: np.vstack(rows))


def _to_round_off(judge: EachFrame, measurement: Measurement) -> Objection | None:
    if isinstance(judge.single, Exact):
        return beyond(measurement, judge.round_off(measurement.args, measurement.expected))
    return judge.objection(measurement)


def _bounds(trial: Trial, rng: Generator, frames: Floats, radii: Floats, probe: float) -> Iterator[Measurement]:
    args = frames, radii, probe
    areas = trial(*args)
    yield Measurement(args, np.zeros(areas.shape), areas, relation="at least")
    yield Measurement(args, np.broadcast_to(SPHERE * (radii + probe) ** 2, areas.shape), areas, relation="at most")


def _as_one_frame(kind: InputKind) -> InputKind:
    def draw(rng: Generator, domain: Domain) -> Iterator[Args]:
        return ((xyz[None], *rest) for xyz, *rest in kind.draw(rng, of_one_frame(domain)))

    return replace(kind, draw=draw)


def _tumbling(trial: Trial, rng: Generator, frames: Floats, radii: Floats, probe: float) -> Iterator[Measurement]:
    """Measure one structure in a trajectory of random rotations."""
    turns = (turned(rng, frames[0]) for _ in range(laws.ROTATIONS))
    answers = trial(*trajectory(trial.domain, turns, radii, probe))
    truth = np.broadcast_to(survey(frames[0], radii, probe).areas, answers.shape)
    yield Measurement((frames, radii, probe), truth, answers, f"over {laws.ROTATIONS} frames of random rotations")


def _over_frames(single: Law, *kinds: InputKind) -> Law:
    """Return a law of `sasa` about random rotations, with all of them in one trajectory."""

    def judge(judge: EachFrame, measurement: Measurement) -> Objection | None:
        frames, *rest = measurement.args
        objection = single.judge(judge.single, replace(measurement, args=(frames[0], *rest)))
        return objection and replace(objection, measurement=measurement)

    return replace(single, measure=_tumbling, on=tuple(map(_as_one_frame, kinds)), judge=judge)


mean_error = replace(
    laws.mean_error,
    measure=lambda trial, rng: laws.mean_error.measure(_OneFrame(trial), rng),
    judge=lambda judge, measurement: laws.mean_error.judge(judge.single, measurement),
)


def likely_classes(trial: Trial, rng: Generator, claimed: Accuracy) -> Iterator[Accuracy]:
    return likely.likely_classes(cast(Any, _OneFrame(trial)), rng, claimed)


def _respects(transform: Transform) -> Law:
    """Leave degenerate input to the reference, and the protein to those laws that a learned model is held to."""
    small = inputs.unrelated, inputs.swaying_fragment
    return replace(invariant(transform), on=Tag.TYPICAL if transform.realistic else small)


_OF_EACH_FRAME = motions.rotation, motions.translation, motions.reflection, atom_order, scale, probe_in_radii
LAWS = (
    frame_alone,
    _respects(transforms.frame_order),
    _respects(transforms.frame_number),
    replace(laws.bounds, measure=_bounds, judge=_to_round_off),
    *(_respects(transforms.in_every_frame(transform)) for transform in _OF_EACH_FRAME),
    _over_frames(laws.scatter, ordinary.protein),
    _over_frames(laws.bias, ordinary.grazing, ordinary.protein),
    mean_error,
)

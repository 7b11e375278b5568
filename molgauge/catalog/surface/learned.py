"""Declares a model that learns areas from a folder of structures."""

import dataclasses
import pkgutil
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from molgauge.declare.accuracy import Accuracy
from molgauge.declare.errors import UsageError, unknown
from molgauge.declare.implementation import Implementation
from molgauge.declare.needs import Package
from molgauge.declare.trainable import Manifest, Trainable, Trained, Training

MARGIN = 1.25  # a trained folder claims this times its validation error, since a check uses other proteins
BOOLEANS = {"true": True, "false": False}


def learned(name: str, summary: str, model: str, target: str, **terms: Any) -> Trainable:
    """`model` names a subclass of `Model`, and `target` a function of the method's arguments and `weights=FILE`.

    `terms` go to the `Implementation` of each trained folder: its `limits`, or what it `requires`.
    """
    return Trainable(
        name, summary, partial(_train, model), partial(_implementation, target, terms), (Package("torch"),)
    )


def _implementation(target: str, terms: Mapping[str, Any], folder: Path, manifest: Manifest) -> Implementation:
    from molgauge.formats.weights import WEIGHTS, read_weights

    try:
        error = read_weights(folder, manifest["model"]).about["validation"]["mae"]
    except ValueError as problem:
        raise UsageError(str(problem)) from None
    accuracy = Accuracy("tolerance", float(f"{MARGIN * error:.2g}"))
    return Implementation(str(folder), target, accuracy, {"weights": str(folder.resolve() / WEIGHTS)}, **terms)


def _train(
    model: str, training: Training, progress: Callable[[str, float], None], note: Callable[[str], None]
) -> Trained:
    from molgauge.tools.surface.learning import card, corpus, trainer

    kind, out = pkgutil.resolve_name(model), training.out
    defaults = {each.name: each.default for each in dataclasses.fields(kind)}
    chosen = kind(**{name: _setting(name, value, defaults) for name, value in training.settings.items()})
    plan = trainer.Plan(training.epochs, training.minutes, training.seed, training.bfloat16)
    trainer.require_device(training.device)
    with trainer.occupied(out):  # or it could replace the corpus of a training that is running
        labelled = corpus.prepared(
            training.data, out / "corpus", training.groups, progress, (out / trainer.CHECKPOINT).exists()
        )
    for name, reason in labelled.skipped.items():
        note(f"skipped {name}: {reason}")
    split = labelled.split(training.split_seed)
    note(f"{len(labelled):,} structures, grouped by {labelled.grouping}: " + "/".join(f"{len(s):,}" for s in split))
    about = trainer.train(chosen, split, out, plan, training.device, training.test, training.command, progress).about
    scores = {side: about[side] for side in ("validation", "test") if side in about}
    return Trained(out, scores, (out / card.CARD).read_text(encoding="utf-8"), labelled.skipped)


def _setting(name: str, value: Any, defaults: Mapping[str, Any]) -> Any:
    if name not in defaults:
        raise unknown("setting", name, defaults)
    kind = type(defaults[name])
    try:
        return BOOLEANS[str(value).lower()] if kind is bool else kind(str(value))
    except (KeyError, ValueError):
        raise UsageError(f"{name} must be of the type {kind.__name__}, like {defaults[name]}, not {value!r}") from None

"""`train`, for Python and for the command."""

import dataclasses
import os
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from molgauge import catalog
from molgauge.declare.errors import UsageError, unknown
from molgauge.declare.registry import Registry
from molgauge.declare.trainable import Trainable, Trained, Training
from molgauge.report.progress import shown
from molgauge.report.text import printable

Place = str | os.PathLike[str]


def train(
    model: str,
    data: Place,
    out: Place,
    *,
    epochs: float | None = None,
    minutes: float | None = None,
    seed: int = 0,
    split_seed: int = 0,
    groups: Place | None = None,
    device: str = "cpu",
    bfloat16: bool = False,
    test: bool = False,
    settings: Mapping[str, Any] | None = None,
    progress: bool = False,
) -> Trained:
    """Train a model into the folder `out`, which is then a target for `check`, `bench`, `get` and `run`.

    The same call resumes after an interruption. The test groups are scored only with `test`, which can be added later.
    """
    declared = _trainable(model)
    for need in declared.needs:
        if missing := need.missing(None):
            raise UsageError(f"{model} cannot be trained. {missing}")
    table = None if groups is None else Path(groups)
    training = Training(
        Path(data), Path(out), epochs, minutes, seed, split_seed, table, device, bfloat16, test, settings or {}
    )
    with shown(progress) as report:
        try:
            return declared.train(dataclasses.replace(training, command=_command(model, training)), report, _note)
        except (ValueError, OSError) as error:
            raise UsageError(str(error)) from None


def _trainable(name: str) -> Trainable:
    known = {each.name: each for method in Registry(catalog.methods()).methods.values() for each in method.models}
    if name not in known:
        raise unknown("model", name, known)
    return known[name]


def _command(model: str, training: Training) -> str:
    words = ["molgauge", "train", model, str(training.data), "--out", str(training.out)]
    for each in dataclasses.fields(training):
        if each.default is not dataclasses.MISSING and (value := getattr(training, each.name)) != each.default:
            words += [f"--{each.name.replace('_', '-')}", *[str(value).removesuffix(".0")] * (value is not True)]
    return shlex.join(words + [word for pair in training.settings.items() for word in ("--set", "{}={}".format(*pair))])


def _note(text: str) -> None:
    print(printable(text), file=sys.stderr)

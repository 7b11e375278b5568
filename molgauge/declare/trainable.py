"""A model that `molgauge train` trains into a folder, which is then an implementation of a method."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.needs import Package

MANIFEST, VERSION = "model.json", 1  # in a trained folder: an object with `version`, `model` and whatever else it needs

Manifest = Mapping[str, Any]


@dataclass(frozen=True)
class Training:
    """What was asked for."""

    data: Path
    out: Path
    epochs: float | None = None
    minutes: float | None = None
    seed: int = 0
    split_seed: int = 0
    groups: Path | None = None
    device: str = "cpu"
    bfloat16: bool = False
    test: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)  # the model's own; from the shell they are text
    command: str = ""  # that asks for all this


@dataclass(frozen=True)
class Trained:
    folder: Path
    scores: Mapping[str, Mapping[str, float]]  # for "validation", and for "test" once that is scored
    card: str  # in Markdown
    skipped: Mapping[str, str] = field(default_factory=dict)  # what in the data was bad → why


@dataclass(frozen=True)
class Trainable:
    """ValueError or OSError from `train` means a wrong call or bad data. Importing this must not import the model."""

    name: str
    summary: str
    # (training, progress(activity, fraction done), note(text)). It writes MANIFEST, and resumes if called again.
    train: Callable[[Training, Callable[[str, float], None], Callable[[str], None]], Trained]
    implementation: Callable[[Path, Manifest], Implementation]  # of a trained folder
    needs: tuple[Package, ...] = ()  # for training


def manifest_in(folder: Path) -> Manifest:
    file = folder / MANIFEST
    try:
        manifest = json.loads(file.read_bytes())
        version, _ = manifest["version"], manifest["model"]
    except FileNotFoundError:
        raise UsageError(f"{folder} holds no trained model: it has no {MANIFEST}") from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{file} does not describe a trained model: {error}") from None
    if version != VERSION:
        raise UsageError(f"{file} has version {version}, and this molgauge reads version {VERSION}")
    return manifest

"""Weights and checkpoints: an .npz archive without pickles, so that loading one runs no code.

Version 1 has the array `header`, the UTF-8 bytes of a JSON object with `version`, `model`, `settings` and `about`.
Every other array is a weight.
"""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from molgauge.atomic import replacing

FORMAT_VERSION = 1
WEIGHTS = "weights.npz"  # its name in a trained model's folder
SHIPPED = Path(__file__).parent / "data"  # holds MODEL.npz for each model that comes trained


@dataclass(frozen=True, eq=False)
class Weights:
    model: str  # its name, as `molgauge train` takes it
    settings: Mapping[str, Any]  # what is needed to build its network
    arrays: Mapping[str, NDArray[Any]] = field(repr=False)
    about: Mapping[str, Any] = field(default_factory=dict, repr=False)  # how it was trained, and its scores


def write_weights(path: Path, weights: Weights, compress: bool = True) -> None:
    header = {"version": FORMAT_VERSION, "model": weights.model, "settings": weights.settings, "about": weights.about}
    arrays: dict[str, Any] = {**weights.arrays, "header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
    with replacing(path, alone=True) as file:
        (np.savez_compressed if compress else np.savez)(file, **arrays)


def stamped(path: str | PathLike[str] | None, model: str) -> tuple[Path, int]:
    """Return the file of weights, by default the shipped one, and when it was written: a key for a cache."""
    file = SHIPPED / f"{model}.npz" if path is None else _file_in(path).absolute()
    return file, file.stat().st_mtime_ns if file.exists() else 0


def _file_in(path: str | PathLike[str]) -> Path:
    return Path(path, WEIGHTS) if Path(path).is_dir() else Path(path)


def read_weights(path: str | PathLike[str], model: str = "") -> Weights:
    """Read a file of weights, or the one in a trained model's folder. Refuse those of any model but `model`."""
    file = _file_in(path)
    try:
        with file.open("rb") as stream, np.lib.npyio.NpzFile(stream, allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").tobytes())
        version = header["version"]
        if version == FORMAT_VERSION:
            weights = Weights(header["model"], dict(header["settings"]), arrays, dict(header["about"]))
    except OSError as error:
        raise ValueError(f"cannot read the weights {file}: {error.strerror or error}") from None
    except (ValueError, KeyError, TypeError, AttributeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"{file} is damaged, or is not a file of molgauge's weights: {error}") from None
    if version != FORMAT_VERSION:
        raise ValueError(f"{file} has format version {version}, and this molgauge reads version {FORMAT_VERSION}")
    if model and weights.model != model:
        raise ValueError(f"{file} holds the model {weights.model!r}, not {model!r}")
    return weights

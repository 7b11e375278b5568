"""Structure files, read one model at a time. A bad file raises `ValueError` with the reason."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from molgauge.formats.boxes import simulation_box
from molgauge.formats.structure import SUFFIXES, Structure
from molgauge.formats.structures import gro, mmcif, pdb, pqr, xyz
from molgauge.formats.text import opened, suffix_of
from molgauge.formats.trajectories import BINARY_SUFFIXES

READERS = {".pdb": pdb, ".ent": pdb, ".cif": mmcif, ".mmcif": mmcif, ".pqr": pqr, ".gro": gro, ".xyz": xyz}
FARTHEST = 1e9  # Å


def read_models(path: Path) -> Iterator[Structure]:
    """Yield every atom of each model, as the file names it."""
    reader, box = READERS[format_of(path)], None
    with opened(path) as stream:
        for piece in reader.pieces(stream):
            for model in reader.parse(piece):
                box = box if model.box is None else model.box  # some writers give it only once
                yield _vetted(model.updated(box=box))


def read_first_model(path: Path) -> tuple[Structure, int]:
    """Return the first model and the number of models. The others are not parsed, but a cut-off file is refused."""
    reader = READERS[format_of(path)]
    with opened(path) as stream:
        pieces = reader.pieces(stream)
        models = list(reader.parse(next(pieces)))
        return _vetted(models[0]), len(models) + sum(1 for _ in pieces)


def format_of(path: Path) -> str:
    suffix = re.sub(r"(?<=\.pdb)\d+$", "", suffix_of(path))  # an assembly, as in 1abc.pdb1
    if suffix in BINARY_SUFFIXES:
        raise ValueError("a trajectory has no atom names: give a structure of the same atoms, and this as --trajectory")
    if suffix not in SUFFIXES:
        raise ValueError(f"its name ends in none of {', '.join(SUFFIXES)}, with or without .gz")
    return suffix


def require_finite(centres: np.ndarray, model: Structure, where: str = "") -> None:
    if not np.abs(centres).max(initial=0) < FARTHEST:
        atom = int(np.argmin((np.abs(centres) < FARTHEST).all(axis=1)))
        raise ValueError(f"{model.describe(atom)} has the coordinates {tuple(centres[atom].tolist())}{where}")


def _vetted(model: Structure) -> Structure:
    if not len(model):
        raise ValueError("it has no atoms")
    require_finite(model.xyz, model)
    return model if model.box is None else model.updated(box=simulation_box(model.box, len(model)))

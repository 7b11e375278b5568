"""Trained folders of the paper's models, as implementations. `weights` is such a folder, or its file of weights."""

from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from molgauge.formats.amino_acids import codes_of
from molgauge.formats.weights import stamped
from molgauge.implementations.surface.neural.domain import admitted
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.arguments import validated_trace
from molgauge.tools.surface.learning.paper.models import PaperAtoms, PaperResidues

Place = str | PathLike[str]


def atom_areas(xyz: ArrayLike, radii: ArrayLike, probe: float, weights: Place) -> Floats:
    """Return each heavy atom's area in Å², for Bondi's radii and a probe of 1.4 Å."""
    model, network = _loaded(PaperAtoms, weights)
    return model.areas(network, *admitted(xyz, radii, probe))


def residue_areas(ca_xyz: ArrayLike, residue_types: ArrayLike, weights: Place) -> Floats:
    """Return each whole residue's area in Å², from a Cα trace."""
    model, network = _loaded(PaperResidues, weights)
    return model.areas(network, *validated_trace(ca_xyz, codes_of(residue_types)))


def _loaded(kind: Any, weights: Place) -> tuple[Any, Any]:
    return _cached(kind, *stamped(weights, kind.name))


@lru_cache(maxsize=4)
def _cached(kind: Any, file: Path, written: int) -> tuple[Any, Any]:
    return kind.load(file)

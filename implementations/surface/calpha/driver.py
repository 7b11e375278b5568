"""The function that people call."""

from functools import lru_cache
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from molgauge.formats.amino_acids import codes_of
from molgauge.formats.weights import read_weights, stamped
from molgauge.implementations.surface.calpha.geometry import graph
from molgauge.implementations.surface.calpha.network import TYPES_SHAPE, Network, shapes
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.arguments import validated_trace

MODEL = "calpha"
MOST_RESIDUES = 200_000  # at 25 kB each
FEWEST_JUDGED, CLOSEST_SPACING = 5, 2.0  # residues; Å. Any closer, and they are in nm, or are all the atoms
WIDEST_SPACING = 5.0  # Å. Any wider, and they are in bohr, or are no chain


def areas(ca_xyz: ArrayLike, residue_types: ArrayLike, weights: str | PathLike[str] | None = None) -> Floats:
    """Return each whole residue's solvent-accessible area in Å², for Bondi's radii and a probe of 1.4 Å.

    `ca_xyz[n, 3]` is in Å, in any order. `residue_types[n]` holds codes in the order ARNDCQEGHILKMFPSTWYV, or one- or
    three-letter names; it may be one string of letters. `weights` is a trained folder, or its file of weights.

    >>> alanine, tryptophan = areas([[0, 0, 0], [3.8, 0, 0]], "AW")
    >>> bool(0 < alanine < tryptophan)
    True
    """
    xyz, types = validated_trace(ca_xyz, codes_of(residue_types))
    if len(xyz) > MOST_RESIDUES:
        raise ValueError(f"there are {len(xyz):,} residues, and the limit is {MOST_RESIDUES:,}")
    if len(xyz) >= FEWEST_JUDGED:
        spacing = np.median(KDTree(xyz).query(xyz, 2)[0][:, 1])
        if not CLOSEST_SPACING <= spacing <= WIDEST_SPACING:
            raise ValueError(f"the Cα are {spacing:.2g} Å apart, not about 3.8: give all Cα atoms alone, in ångström")
    network = _network(*stamped(weights, MODEL))
    return network(graph(xyz, types)[0]).areas.astype(np.float64) if len(xyz) else np.empty(0)


@lru_cache(maxsize=4)
def _network(file: Path, written: int) -> Network:
    stored = read_weights(file, MODEL)
    sizes = [stored.settings.get(name, 0) for name in ("width", "pair_width", "stages", "layers")]
    maps = shapes(*sizes)
    wanted = {"types": TYPES_SHAPE, **maps, **{f"{name}_bias": shape[:1] for name, shape in maps.items()}}
    if {name: array.shape for name, array in stored.arrays.items()} != wanted:
        raise ValueError(f"the weights in {file} do not fit this version of {MODEL}")
    return Network({name: array.astype(np.float32) for name, array in stored.arrays.items()}, *sizes[2:])

"""The protein chains that ship with molgauge. `data/README.md` gives their source and licence."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ARCHIVE = Path(__file__).parent / "data" / "proteins.npz"
FORMAT_VERSION = 1
STEPS_PER_ANGSTROM = 1000  # the PDB format's own resolution, so integers lose nothing


@dataclass(frozen=True, eq=False)
class Protein:
    """The heavy atoms of one chain. Each array has a row for each atom."""

    name: str  # the PDB entry and the chain, such as "1ahsA"
    xyz: NDArray[np.float64] = field(repr=False)  # [n, 3], in Å
    elements: NDArray[np.str_] = field(repr=False)
    atom_names: NDArray[np.str_] = field(repr=False)
    residue_names: NDArray[np.str_] = field(repr=False)
    residue_numbers: NDArray[np.int64] = field(repr=False)


@cache
def bundled_proteins() -> tuple[Protein, ...]:
    """Return the bundled chains, fewest atoms first. Every caller shares their arrays, which are read-only.

    >>> smallest = bundled_proteins()[0]
    >>> smallest.name, smallest.xyz.shape
    ('3a4rA', (609, 3))
    """
    with np.load(ARCHIVE, allow_pickle=False) as archive:
        if archive["version"] != FORMAT_VERSION:
            raise ValueError(f"{ARCHIVE} has format version {archive['version']}, not {FORMAT_VERSION}")
        names, ends = archive["names"].tolist(), np.cumsum(archive["atom_counts"]).tolist()
        columns = {
            "xyz": archive["xyz"] / STEPS_PER_ANGSTROM,
            "elements": archive["elements"].astype(np.str_),
            "atom_names": archive["atom_names"].astype(np.str_),
            "residue_names": archive["residue_names"].astype(np.str_),
            "residue_numbers": archive["residue_numbers"].astype(np.int64),
        }
    for column in columns.values():
        column.setflags(write=False)
    proteins = (
        Protein(name, **{key: column[start:end] for key, column in columns.items()})
        for name, start, end in zip(names, [0, *ends[:-1]], ends, strict=True)
    )
    return tuple(sorted(proteins, key=lambda protein: len(protein.xyz)))

"""What the exact areas themselves show. No network is involved."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from molgauge.formats.amino_acids import CODES
from molgauge.implementations.surface.cpu.descriptor import environments
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.descriptor import MOST_NEIGHBOURS
from molgauge.tools.surface.learning.examples import PROBE, Example

HYDROPHOBIC = "ACFILMPVW"
ZERO = 1e-6  # Å²: the exact kernel's accuracy
ATOM_BINS, RESIDUE_BINS = np.arange(0, 142.5, 2.5), np.arange(0, 410, 10)
MOST_COUNTED = 100  # neighbours


def census(examples: Iterable[Example]) -> dict[str, Any]:
    areas, counts, traces = [], [], []
    for example in examples:
        areas.append(example.areas)
        counts.append(environments(example.xyz, example.radii, PROBE, most=1, threads=1).counts)
        traces.append(example.trace())
    of_atoms, of_residues = np.concatenate(areas), np.concatenate([trace.areas for trace in traces])
    types = np.concatenate([trace.residue_types for trace in traces])
    hydrophobic = np.isin(types, [CODES[letter] for letter in HYDROPHOBIC])
    kinds = {"atoms": of_atoms, "hydrophilic": of_residues[~hydrophobic], "hydrophobic": of_residues[hydrophobic]}
    held = np.bincount(np.concatenate(counts), of_atoms, MOST_COUNTED).cumsum()
    return {
        "areas": pd.DataFrame.from_dict({kind: _summary(each) for kind, each in kinds.items()}, orient="index"),
        "histograms": {kind: _histogram(kind, each) for kind, each in kinds.items()},
        "held": 100 * held[:MOST_COUNTED] / held[-1],  # by the atoms with at most 0, 1, 2 ... neighbours
        "held by 56": float(100 * held[MOST_NEIGHBOURS] / held[-1]),
    }


def _summary(areas: Floats) -> dict[str, float]:
    values = pd.Series(areas)
    figures = {"median": values.median(), "mean": values.mean(), "deviation": values.std(), "largest": values.max()}
    return {"number": len(values), "buried, %": 100 * (values < ZERO).mean(), **figures}


def _histogram(kind: str, areas: Floats) -> tuple[Floats, Floats]:
    counts, edges = np.histogram(areas, ATOM_BINS if kind == "atoms" else RESIDUE_BINS)
    used = len(np.trim_zeros(counts, "b")) or 1
    return edges[: used + 1], 100 * counts[:used] / max(len(areas), 1)

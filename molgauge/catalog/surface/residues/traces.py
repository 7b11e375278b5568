"""Cα traces of real proteins, whose exact areas are known from all their atoms.

A trace alone does not decide its areas. So the inputs come from a fixed stock, and are recognised again by their
residue types and their shape, wherever they have been moved to.
"""

from collections import deque
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from molgauge.catalog.surface.molecules import assembly
from molgauge.declare.arguments import Args
from molgauge.formats.proteins import bundled_proteins
from molgauge.reference.arrays import Floats, Indices
from molgauge.tools.surface.learning.examples import Example, Trace

PACKED_SIZES = (100, 1_000, 5_000)  # residues
PEPTIDE_SIZES = (1, 2, 3, 5, 12)
SAME_SHAPE = 1e-3  # Å

_from_files: deque[Trace] = deque(maxlen=32)


@cache
def _examples() -> list[Example]:
    return [Example.of_protein(protein) for protein in bundled_proteins()]


@cache
def chains() -> list[Trace]:
    return [example.trace() for example in _examples()]


@cache
def broken() -> list[Trace]:
    """Chains that lack five residues in every forty."""
    return [example.part(example.residues % 40 < 35).trace() for example in _examples()[::6]]


@cache
def peptides() -> list[Trace]:
    return [each.part(each.residues < size).trace() for each, size in zip(_examples(), PEPTIDE_SIZES, strict=False)]


@cache
def packed(residues: int) -> Trace:
    """Return just so many residues, from chains that are packed until they touch."""
    examples = list(islice(cycle(_examples()), 1 + residues // len(chains()[0].areas)))
    columns = {name: np.concatenate([each.columns[name] for each in examples]) for name in examples[0].columns}
    atoms = np.flatnonzero(np.diff(columns["residues"]))[residues - 1] + 1
    kept = {name: column[:atoms] for name, column in columns.items()} | {"xyz": assembly(bundled_proteins(), atoms)[0]}
    return Example.of("packed", SimpleNamespace(**kept), kept["residues"], kept["chains"]).trace()


def from_file(path: Path) -> Args:
    """Return the trace of a structure's amino acids, and remember their exact areas."""
    trace = Example.of_file(path).trace()
    _from_files.append(trace)
    return trace.ca_xyz, trace.residue_types


def exact_areas(ca_xyz: Floats, residue_types: Indices) -> Floats | None:
    """Return the exact areas, if this is a trace that came from here."""
    large = [packed(len(ca_xyz))] if len(ca_xyz) in PACKED_SIZES else []
    candidates = [
        (np.abs(_shape(trace.ca_xyz) - _shape(ca_xyz)).max(initial=0), trace.areas)
        for trace in (*reversed(_from_files), *chains(), *broken(), *peptides(), *large)
        if np.array_equal(trace.residue_types, residue_types)
    ]
    return next((areas for difference, areas in candidates if difference < SAME_SHAPE), None)


def _shape(xyz: Floats) -> Floats:
    return np.linalg.norm(xyz[:, None] - xyz[:: max(1, len(xyz) // 4)], axis=2)

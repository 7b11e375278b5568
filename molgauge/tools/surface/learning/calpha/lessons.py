"""Batches for the Cα model. Structures are broken, cut and unfolded at random, and labelled anew."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from molgauge.implementations.surface.calpha.geometry import REACH, graph
from molgauge.reference.arrays import Floats
from molgauge.tools.surface.learning.examples import Example
from molgauge.tools.surface.unfolding import unfolded

MAIN_CHAIN = ("N", "CA", "C", "O", "OXT")
GAPS, CUT, UNFOLDED = 0.2, 0.12, 0.06  # the shares of the structures that are changed in each way
UNDIRECTED = 0.03  # the share whose direction is made doubtful
LARGEST_JITTER = 0.3  # Å. Most structures get far less
MOST_RESIDUES = 1500  # a larger structure is cut down, so that a batch's memory is bounded
ROUND = 32  # batches are padded to a multiple, since PyTorch's CPU library compiles for each new shape

Arrays = dict[str, NDArray[Any]]


def batches(examples: Sequence[Example], rng: Generator, residues: int) -> Iterator[Arrays]:
    waiting: list[Arrays] = []
    for example in examples:
        if len((protein := example.amino_acids()).xyz):
            waiting.append(lesson(varied(protein, rng), rng))
        if sum(len(each["run"]) for each in waiting) >= residues:
            yield _joined(waiting)
            waiting = []
    if waiting:
        yield _joined(waiting)


def varied(protein: Example, rng: Generator) -> Example:
    count, way = protein.residues[-1] + 1, rng.random()
    if count > MOST_RESIDUES:
        return _ball(protein, MOST_RESIDUES, rng)
    if way < GAPS:
        kept = np.ones(count, bool)
        for first in rng.integers(count, size=rng.integers(1, 5)):
            kept[first : first + rng.integers(1, 2 + count // 8)] = False
        return protein.part(kept[protein.residues]) if kept.any() else protein
    if way < GAPS + CUT:
        return _ball(protein, int(np.ceil(count * rng.uniform(0.3, 0.9))), rng)
    if way < GAPS + CUT + UNFOLDED and all((protein.atom_names == name).sum() == count for name in MAIN_CHAIN[:3]):
        return protein.moved(unfolded(protein, min(1.0, rng.uniform(0.1, 1.4)), int(rng.integers(2**63))))
    return protein


def _ball(protein: Example, count: int, rng: Generator) -> Example:
    """Keep the residues nearest to a random one."""
    alphas = protein.trace().ca_xyz
    nearest = np.argsort(np.linalg.norm(alphas - rng.choice(alphas), axis=1))[:count]
    return protein.part(np.isin(protein.residues, nearest))


def lesson(protein: Example, rng: Generator) -> Arrays:
    """Return the graph of a structure's trace, with all that the network should say of it."""
    alphas, types, areas = protein.trace()
    count, residues = len(types), protein.residues
    seen, window = graph(alphas + rng.normal(0, LARGEST_JITTER * rng.random() ** 5, alphas.shape), types)
    side = ~np.isin(protein.atom_names, MAIN_CHAIN)
    part = side * np.where(np.isin(protein.elements, ("N", "O")), 1, 2)
    points = _points(protein, protein.xyz - alphas[residues], side)
    ends = np.where(window[:, [REACH - 1, REACH + 1]] < 0, window[:, [REACH]], window[:, [REACH - 1, REACH + 1]])
    floats = {
        "areas": areas,
        "parts": np.bincount(3 * residues + part, protein.areas, 3 * count).reshape(count, 3),
        "points": np.nan_to_num(points),
        "known": np.isfinite(points[..., 0]),
        "forward": (1 + np.sign(ends[:, 1] - ends[:, 0])) / 2,
        "trust": np.full(count, 0.01 * rng.random() ** 2 if rng.random() < UNDIRECTED else 1),
        "real": np.ones(count),
    }
    return seen._asdict() | {name: each.astype(np.float32) for name, each in floats.items()}


def _points(protein: Example, offsets: Floats, side: NDArray[np.bool_]) -> Floats:
    """Return the network's POINTS for each residue: NaN if missing, and the Cα for glycine's side chain."""
    residues, count = protein.residues, protein.residues[-1] + 1
    points = np.full((count, 4, 3), np.nan)
    points[residues[protein.residue_names == "GLY"], 1:] = 0
    for column, name in enumerate(("O", "CB")):
        points[residues[protein.atom_names == name], column] = offsets[protein.atom_names == name]
    owners, atoms = residues[side], offsets[side]
    having, firsts, sizes = np.unique(owners, return_index=True, return_counts=True)
    if len(having):
        points[having, 2] = np.add.reduceat(atoms, firsts) / sizes[:, None]
        points[having, 3] = atoms[np.lexsort((-np.vecdot(atoms, atoms), owners))[firsts]]
    return points


def _joined(lessons: Sequence[Arrays]) -> Arrays:
    sizes = np.array([len(each["run"]) for each in lessons])
    padding = {name: np.zeros((-sizes.sum() % ROUND, *each.shape[1:]), each.dtype) for name, each in lessons[0].items()}
    batch = {name: np.concatenate([each[name] for each in (*lessons, padding)]) for name in padding}
    structure = np.repeat(np.arange(len(sizes) + 1), [*sizes, len(padding["run"])])
    firsts = np.append(0, np.cumsum(sizes))[structure]
    members = (structure == np.arange(len(sizes))[:, None]).astype(np.float32)
    return batch | {
        "run": batch["run"] + firsts,
        "neighbours": batch["neighbours"] + firsts[:, None],
        "members": members,
    }

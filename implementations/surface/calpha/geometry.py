"""What the network sees of a trace: its chains, a frame at each residue, and its neighbours.

Nothing here depends on the order of the rows but the direction in which each run of bonded residues is walked, and the
network treats the two directions alike.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from molgauge.reference.arrays import Floats, Indices

TRANS, CIS = 3.8, 2.95  # Å between the Cα of bonded residues
LONGEST_BOND = 4.4567  # Å; not a round number, which made-up input could hit exactly
TIE = 1e-5  # Å: of three equally good bonds, none is made
REACH = 4  # residues on each side along the chain
WINDOW = 2 * REACH + 1
ABSENT = 20  # the type of a place beyond the end of a chain
NEIGHBOURS, CUTOFF, FADE = 26, 15.0, 1.0  # at most so many, within so many Å; the last FADE Å count for less
# Å from Cα along the frame's first axis to the centre that neighbours are measured from, by type.
OUTWARD = np.array([1, 2.5, 1.8, 1.8, 1.5, 2.2, 2.2, 0, 2, 1.7, 2, 2.4, 2.1, 2.1, 1.2, 1.3, 1.5, 2.2, 2.2, 1.5])
_FIRST, _SECOND = np.triu_indices(WINDOW, 1)
SHAPE_FEATURES = 3 * WINDOW + len(_FIRST)


class Graph(NamedTuple):
    """Arrays or tensors with a row for each residue. An axis of 2 is the chain as walked, and reversed."""

    types: Any  # [n, 2, WINDOW]: along the chain, with the residue's own in the middle
    shape: Any  # [n, 2, SHAPE_FEATURES]: where those lie in its frame, and how far apart
    run: Any  # [n]: a row that stands for its run of bonded residues
    frame: Any  # [n, 3, 3]: the axes outward, along the chain, and across; 0 where there is no telling
    neighbours: Any  # [n, NEIGHBOURS]
    offsets: Any  # [n, NEIGHBOURS, 3]: from its Cα to theirs, in Å
    weights: Any  # [n, NEIGHBOURS]: 1, falling to 0 for the furthest, so that a tie there changes nothing
    steps: Any  # [n, NEIGHBOURS, WINDOW]: 1 at a neighbour's place along the chain, if it has one


def graph(xyz: Floats, types: NDArray[np.int64]) -> tuple[Graph, Indices]:
    """Return the graph, and the rows [n, WINDOW] along the chain from each residue, or −1."""
    before, after, run = _walked(_bonds(xyz))
    columns = [np.arange(len(xyz))]
    for _ in range(REACH):
        columns = [before[columns[0]], *columns, after[columns[-1]]]
    window = np.stack(columns, axis=1)
    present = window >= 0
    along = (xyz[window] - xyz[:, None]) * present[..., None]
    frame = _frames(along, present)
    local = along @ frame.transpose(0, 2, 1)
    shape = [_shape(local, along, present), _shape(local[:, ::-1] * [1, -1, -1], along[:, ::-1], present[:, ::-1])]
    kinds = np.where(present, types[window], ABSENT)
    neighbours, weights = _nearest(xyz + OUTWARD[types, None] * frame[:, 0])
    return Graph(
        np.stack([kinds, kinds[:, ::-1]], axis=1),
        np.stack(shape, axis=1, dtype=np.float32),
        run,
        frame.astype(np.float32),
        neighbours,
        (xyz[neighbours] - xyz[:, None]).astype(np.float32),
        weights.astype(np.float32),
        (neighbours[:, :, None] == window[:, None]).astype(np.float32),
    ), window


def _bonds(xyz: Floats) -> Indices:
    """Return up to two partners [n, 2] for each residue, or −1. Each is among the other's two likeliest."""
    distances, others = KDTree(xyz).query(xyz, 8, distance_upper_bound=LONGEST_BOND)
    misfit = np.minimum(np.abs(distances - TRANS), np.abs(distances - CIS) + 0.1)
    crowded = np.isfinite(distances[:, -1:])  # no protein is, and the query may have cut a tie
    misfit[(distances < CIS / 2) | crowded] = np.inf
    best = np.argsort(misfit, axis=1)[:, :3]
    misfit, others = np.take_along_axis(misfit, best, 1), np.take_along_axis(others, best, 1)
    wanted = np.where(misfit[:, :2] + TIE < misfit[:, 2:], others[:, :2], -1)
    return np.where((wanted[wanted] == np.arange(len(xyz))[:, None, None]).any(axis=2), wanted, -1)


def _walked(bonds: Indices) -> tuple[Indices, Indices, Indices]:
    """Return the row before and after each, with a last entry that keeps −1 at −1, and the first row of its run."""
    partners = bonds.tolist()
    before, after, run = [-1] * (len(bonds) + 1), [-1] * (len(bonds) + 1), [-1] * len(bonds)
    for first in np.argsort((bonds >= 0).all(axis=1), kind="stable").tolist():  # from ends; what is left is rings
        here = first
        while here >= 0 and run[here] < 0:
            run[here] = first
            one, other = partners[here]
            after[here] = other if one == before[here] else one
            if after[here] >= 0:
                before[after[here]] = here
            here = after[here]
    return np.array(before), np.array(after), np.array(run)


def _frames(along: Floats, present: NDArray[np.bool_]) -> Floats:
    def bond(side: int) -> Floats:
        """At an end, carry on the zigzag of the two residues on the other side."""
        near, far = along[:, REACH - side], along[:, REACH - 2 * side]
        beyond = np.where(present[:, REACH - 2 * side, None], near - far, -near)
        return _unit(np.where(present[:, REACH + side, None], along[:, REACH + side], beyond))

    back, on = bond(-1), bond(1)
    outward, tangent = _unit(-back - on), _unit(on - back)
    return np.stack([outward, tangent, np.cross(outward, tangent)], axis=1)


def _unit(vectors: Floats) -> Floats:
    """Very short vectors stay short, or round-off would choose their direction."""
    return vectors / np.sqrt(np.vecdot(vectors, vectors) + 1e-3)[:, None]


def _shape(local: Floats, along: Floats, present: NDArray[np.bool_]) -> Floats:
    products = along @ along.transpose(0, 2, 1)
    squares = products[:, _FIRST, _FIRST] + products[:, _SECOND, _SECOND] - 2 * products[:, _FIRST, _SECOND]
    apart = _SECOND - _FIRST
    usual, spread = np.where(apart > 1, 2 + 2.0 * apart, TRANS), np.where(apart > 1, 0.6 * apart - 0.5, 0.3)
    distances = (np.sqrt(np.abs(squares)) - usual) / spread * (present[:, _FIRST] & present[:, _SECOND])
    scale = 1 + np.abs(np.arange(WINDOW) - REACH)[:, None]
    return np.concatenate([(local / scale).reshape(len(local), -1), distances], axis=1)


def _nearest(centres: Floats) -> tuple[Indices, Floats]:
    distances, rows = KDTree(centres).query(centres, NEIGHBOURS + 2, distance_upper_bound=CUTOFF)
    own, edge = np.arange(len(centres))[:, None], np.minimum(distances[:, -1:], CUTOFF)
    weights = np.clip((edge - distances[:, 1:-1]) / FADE, 0, 1)
    others = np.where(rows[:, 1:-1] == own, rows[:, :1], rows[:, 1:-1])  # a twin may have come first
    return np.where(weights > 0, others, own), weights

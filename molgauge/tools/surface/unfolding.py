"""Unfolds a protein chain by turning its backbone torsions φ and ψ.

The chain melts from its C-terminus: the first residues stay folded, and the rest are regrown one by one. Each gets
torsions drawn from a coil's, and drawn again if its atoms clash with those placed before. At a dead end the growth
steps back. Everything between two turning bonds moves as one rigid piece, so bond lengths and angles are kept.
"""

import math
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.surface.cpu.triples import Triple, cross, dot, minus, plus, scaled
from molgauge.reference.arrays import Floats

Indices = NDArray[np.int64]
Turn = tuple[float, Triple]  # a unit quaternion

CLASH = 2.6  # Å: the closest that two atoms come, unless they were closer in the folded chain
# A rough coil, as φ and ψ in degrees: polyproline II, β, and the right- and left-handed helix.
BASINS, SHARES, SCATTER = ((-70, 145), (-120, 135), (-70, -35), (60, 40)), (0.4, 0.3, 0.25, 0.05), 15
RINGS = ("PRO", "HYP", "DPR", "PCA")  # residues whose ring holds φ fixed
CARBONYL_OXYGENS = ("O", "OXT", "OT1", "OT2", "OC1", "OC2", "O1", "O2")
TRIES = 8  # draws for one residue before stepping back
PATIENCE = 100  # steps back from one dead end before its clash is let stand
CELL = 2 * CLASH  # Å, so that the atoms near a point lie in eight cells


class Chain(Protocol):
    """Heavy atoms, residue after residue, as in a `Protein`, a `Structure` or an `Example`.

    It also has `residues` or else `residue_numbers`, whose value changes where a new residue begins.
    """

    @property
    def xyz(self) -> Floats: ...
    @property
    def atom_names(self) -> NDArray[np.str_]: ...
    @property
    def residue_names(self) -> NDArray[np.str_]: ...


class _Joints(NamedTuple):
    """The m residues that can turn. Piece 0 never moves; piece 2i + 1 follows residue i's φ, and 2i + 2 its ψ too."""

    backbone: Indices  # [m, 3]: the atoms N, CA and C
    torsions: Floats  # [m, 2], in radians; NaN where the bond does not turn
    atoms: Indices  # all the atoms, piece after piece
    starts: Indices  # [2m + 2]: where each piece begins in `atoms`


class _Placed(NamedTuple):
    """The atoms placed so far, in a hashed grid from which the latest can be taken out again."""

    xyz: Floats
    latest: Indices  # for each bucket, its latest atom, or −1
    earlier: Indices  # for each atom, the one before it in its bucket


def unfolded(chain: Chain, degree: float, seed: int) -> Floats:
    """Return new centres [n, 3] for a chain's heavy atoms: as they are at `degree` 0, and a random coil at 1.

    `degree` is the share of the residues that melt; a few more do if the first of them is too deeply buried to turn.
    Side chains keep their shape, and disulfide bonds break. A gap in the chain, the step to another chain and a residue
    that lacks N, CA or C are carried along rigidly; a clash is left only where such a piece, or a misshapen
    residue, has no room.

    >>> from molgauge.formats.proteins import bundled_proteins
    >>> folded = bundled_proteins()[0]
    >>> bool(unfolded(folded, 1.0, seed=0).std(axis=0).max() > folded.xyz.std(axis=0).max())
    True
    """
    if not 0 <= degree <= 1:
        raise ValueError(f"degree is {degree}; it must be from 0 to 1")
    folded = np.array(chain.xyz, dtype=np.float64, order="C")
    if not np.isfinite(folded).all():
        raise ValueError("the chain has a coordinate that is not a finite number")
    joints = _joints(chain, folded)
    rng, draws = np.random.default_rng(seed), 16 * len(joints.backbone) + 1000
    coil = np.radians(rng.normal(rng.choice(BASINS, draws, p=SHARES), SCATTER))
    placed = _Placed(np.empty_like(folded), np.full(4 * len(folded), -1), np.empty(len(folded), np.int64))
    turns = np.tile([1.0, 0.0, 0.0, 0.0], (len(joints.backbone) + 1, 1))
    _grow(folded, joints, round((1 - degree) * len(joints.backbone)), coil, placed, turns)
    return placed.xyz


def _joints(chain: Chain, xyz: Floats) -> _Joints:
    names, labels = chain.atom_names, getattr(chain, "residues" if hasattr(chain, "residues") else "residue_numbers")
    residues = np.cumsum(np.diff(labels, prepend=labels[:1]) != 0)
    found = np.full((residues.max(initial=0) + 1, 3), -1)
    for column, name in enumerate(("N", "CA", "C")):
        found[residues[names == name], column] = np.flatnonzero(names == name)
    whole = found.min(axis=1) >= 0
    if not whole.any():
        raise ValueError("no residue has the atoms N, CA and C, so the chain has no torsions to change")
    backbone, in_ring = found[whole], np.isin(chain.residue_names, RINGS)

    # At an end or a gap, the angle to the wrong atom serves as well as any.
    n, ca, c = xyz[backbone.T]
    torsions = np.column_stack([_dihedrals(np.roll(c, 1, 0), n, ca, c), _dihedrals(n, ca, c, np.roll(n, -1, 0))])
    torsions[in_ring[backbone[:, 1]], 0] = np.nan

    turned_by = np.select([np.isin(names, CARBONYL_OXYGENS), np.isin(names, ("N", "CA")) | in_ring], [2, 0], 1)
    pieces = 2 * (np.cumsum(whole) - whole)[residues] + turned_by * whole[residues]
    atoms = np.argsort(pieces, kind="stable")
    return _Joints(backbone, torsions, atoms, np.searchsorted(pieces[atoms], np.arange(2 * len(backbone) + 2)))


def _dihedrals(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    before, after = np.cross(b - a, c - b), np.cross(c - b, d - c)
    return np.arctan2(np.linalg.norm(c - b, axis=1) * np.vecdot(b - a, after), np.vecdot(before, after))


@kernel
def _grow(folded: Floats, joints: _Joints, kept: int, coil: Floats, placed: _Placed, turns: Floats) -> None:
    """Place every atom, leaving the first `kept` residues folded. `turns[i]` turns the piece before residue i."""
    for atom in joints.atoms[: joints.starts[2 * kept + 1]]:
        _set(placed.xyz, atom, _point(folded, atom))
        _enter(placed, atom)
    residue = furthest = kept
    setbacks = tries = draws = 0
    while residue < len(joints.backbone):
        _turn_residue(folded, joints, residue, coil[draws % len(coil)], placed.xyz, turns)
        draws, tries = draws + 1, tries + 1
        atoms = joints.atoms[joints.starts[2 * residue + 1] : joints.starts[2 * residue + 3]]
        given_up = setbacks >= PATIENCE * (1 if residue == furthest else 2)
        if _enter_all(folded, placed, atoms, given_up and tries == TRIES):
            residue, tries = residue + 1, 0
            if residue > furthest:
                furthest, setbacks = residue, 0
        elif tries == TRIES:
            setbacks, tries = setbacks + 1, 0
            back = max(min(residue, furthest - 1 - setbacks % PATIENCE // 4), 0)
            _remove(placed, joints.atoms[joints.starts[2 * back + 1] : joints.starts[2 * residue + 1]])
            residue = back


@step
def _turn_residue(folded: Floats, joints: _Joints, residue: int, goal: Floats, xyz: Floats, turns: Floats) -> None:
    """Set a residue's torsions to the goal, and move its two pieces with them."""
    backbone, before = joints.backbone[residue], turns[residue]
    turn = before[0], (before[1], before[2], before[3])
    pivot, moved_pivot = _point(folded, backbone[1]), _point(xyz, backbone[1])  # CA lies on both axes
    for bond in range(2):
        axis = minus(_point(folded, backbone[bond + 1]), _point(folded, backbone[bond]))
        angle = goal[bond] - joints.torsions[residue, bond]
        if not math.isnan(angle) and dot(axis, axis) > 0:
            turn = _product(turn, (math.cos(angle / 2), scaled(axis, math.sin(angle / 2) / math.sqrt(dot(axis, axis)))))
        piece = 2 * residue + 1 + bond
        for atom in joints.atoms[joints.starts[piece] : joints.starts[piece + 1]]:
            _set(xyz, atom, plus(moved_pivot, _rotated(turn, minus(_point(folded, atom), pivot))))
    after = turns[residue + 1]
    after[0], (after[1], after[2], after[3]) = turn


@step
def _product(a: Turn, b: Turn) -> Turn:
    return a[0] * b[0] - dot(a[1], b[1]), plus(plus(scaled(b[1], a[0]), scaled(a[1], b[0])), cross(a[1], b[1]))


@step
def _rotated(turn: Turn, point: Triple) -> Triple:
    twice = scaled(cross(turn[1], point), 2.0)
    return plus(plus(point, scaled(twice, turn[0])), cross(turn[1], twice))


@step
def _enter_all(folded: Floats, placed: _Placed, atoms: Indices, regardless: bool) -> bool:
    """Enter all the atoms in the grid, or none of them if one clashes."""
    for done in range(len(atoms)):
        if not regardless and _clashes(folded, placed, atoms[done]):
            _remove(placed, atoms[:done])
            return False
        _enter(placed, atoms[done])
    return True


@step
def _clashes(folded: Floats, placed: _Placed, atom: int) -> bool:
    point = _point(placed.xyz, atom)
    for corner in range(8):
        towards = (corner & 1) - 0.5, (corner >> 1 & 1) - 0.5, (corner >> 2) - 0.5
        other = placed.latest[_bucket(placed, plus(point, scaled(towards, CELL)))]
        while other >= 0:
            now, before = minus(point, _point(placed.xyz, other)), minus(_point(folded, atom), _point(folded, other))
            if dot(now, now) < CLASH**2 and dot(now, now) < dot(before, before) - 1e-6:
                return True
            other = placed.earlier[other]
    return False


@step
def _enter(placed: _Placed, atom: int) -> None:
    bucket = _bucket(placed, _point(placed.xyz, atom))
    placed.earlier[atom], placed.latest[bucket] = placed.latest[bucket], atom


@step
def _remove(placed: _Placed, latest_atoms: Indices) -> None:
    for atom in latest_atoms[::-1]:
        placed.latest[_bucket(placed, _point(placed.xyz, atom))] = placed.earlier[atom]


@step
def _bucket(placed: _Placed, point: Triple) -> int:
    x, y, z = math.floor(point[0] / CELL), math.floor(point[1] / CELL), math.floor(point[2] / CELL)
    return (x + 1009 * y + 1_000_003 * z) % len(placed.latest)


@step
def _point(xyz: Floats, atom: int) -> Triple:
    return xyz[atom, 0], xyz[atom, 1], xyz[atom, 2]


@step
def _set(xyz: Floats, atom: int, point: Triple) -> None:
    xyz[atom, 0], xyz[atom, 1], xyz[atom, 2] = point

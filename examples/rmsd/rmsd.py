"""RMSD after superposition, as a method of one's own."""

import numpy as np
from scipy.spatial.transform import Rotation

from molgauge import Measurement, Method, Workload, input_kind, law


def kabsch(moving, fixed):
    """The reference: the RMSD of two sets of points [n, 3] after the best shift and proper rotation."""
    moving, fixed = moving - moving.mean(axis=0), fixed - fixed.mean(axis=0)
    u, _, vt = np.linalg.svd(moving.T @ fixed)
    u[:, -1] *= np.sign(np.linalg.det(u @ vt))  # a reflection is not a rotation
    return np.sqrt(np.mean(np.sum((moving @ u @ vt - fixed) ** 2, axis=1)))


def pair(rng, atoms):
    return rng.normal(0, 5, (atoms, 3)), rng.normal(0, 5, (atoms, 3))


@input_kind("unrelated structures")
def unrelated(rng, domain):
    for atoms in (4, 5, 8, 30, 200) * 4:
        yield pair(rng, atoms)


@law("rigid-motion", "Turning and shifting one structure does not change the answer.")
def rigid_motion(trial, rng, moving, fixed):
    moved = Rotation.random(None, rng).apply(moving) + rng.normal(0, 10, 3)
    yield Measurement((moved, fixed), trial(moving, fixed), trial(moved, fixed), "after a rigid motion")


rmsd = Method(
    "rmsd",
    "Root-mean-square deviation after superposition",
    reference=kabsch,
    inputs=[unrelated],
    laws=[rigid_motion],
    workloads={"pair": Workload("random points", lambda atoms: pair(np.random.default_rng(0), atoms), [100, 10_000])},
    item="atom",
)

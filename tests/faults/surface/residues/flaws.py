"""The plain regression, which errs by 16 Å², with a flaw added."""

import numpy as np
from scipy.spatial import KDTree

from molgauge.formats.amino_acids import LETTERS
from molgauge.reference.surface.residues import areas
from tests.subjects import subject

HONEST = subject(tolerance=18)
_memory = {}


@subject(tolerance=14)
def claims_too_much(ca_xyz, residue_types):
    return areas(ca_xyz, residue_types)


@subject()
def claims_to_be_exact(ca_xyz, residue_types):
    return areas(ca_xyz, residue_types)


@HONEST
def types_in_alphabetical_order(ca_xyz, residue_types):
    return areas(ca_xyz, np.argsort(list(LETTERS))[residue_types])


@HONEST
def in_square_nanometres(ca_xyz, residue_types):
    return areas(ca_xyz, residue_types) / 100


@HONEST
def always_takes_thirty_neighbours(ca_xyz, residue_types):
    _ = ca_xyz[KDTree(ca_xyz).query(ca_xyz, 30)[1]]
    return areas(ca_xyz, residue_types)


@HONEST
def stops_after_2048_residues(ca_xyz, residue_types):
    return areas(ca_xyz, residue_types) * (np.arange(len(ca_xyz)) < 2048)


@HONEST
def takes_every_row_for_a_bonded_one(ca_xyz, residue_types):
    """Reads a long step between rows as the exposed end of a chain."""
    steps = np.linalg.norm(np.diff(ca_xyz, axis=0, prepend=ca_xyz[:1]), axis=1)
    return areas(ca_xyz, residue_types) + 10 * np.maximum(steps - 4, 0)


@HONEST
def half_precision_coordinates(ca_xyz, residue_types):
    return areas(ca_xyz.astype(np.float16) * np.float16(40) / 40, residue_types)


@HONEST
def centres_its_input(ca_xyz, residue_types):
    ca_xyz -= ca_xyz.mean(axis=0)
    return areas(ca_xyz, residue_types)


@HONEST
def caches_by_sequence(ca_xyz, residue_types):
    key = residue_types.tobytes()
    if _memory.get("key") != key:
        _memory.update(key=key, areas=areas(ca_xyz, residue_types))
    return _memory["areas"].copy()


@HONEST
def dropout_left_on(ca_xyz, residue_types):
    return areas(ca_xyz, residue_types) * np.random.default_rng().uniform(0.99, 1.01, len(ca_xyz))

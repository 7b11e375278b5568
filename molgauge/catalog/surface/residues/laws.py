"""The laws of `residue-sasa`. Each is true of the exact areas, and allows for the error that is claimed."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from molgauge.catalog import motions
from molgauge.catalog.space import directions, placed, turned
from molgauge.catalog.surface import laws as of_atoms
from molgauge.catalog.surface.likely import ROUND_NUMBERS
from molgauge.catalog.surface.residues import traces
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.generic import VALID
from molgauge.declare.inputs import Domain, Values
from molgauge.declare.judge import Judge, Measurement
from molgauge.declare.law import Trial, audit, law
from molgauge.declare.symmetry import Changed, Transform, invariant
from molgauge.reference.arrays import Floats, Indices

REACH = 25.0  # Å: no two residues touch whose Cα are further apart
USELESS_ERROR = 30.0  # Å²: about that of giving every residue the mean area of its type


@audit(
    "exact-areas", "The areas agree with the exact ones, from all the atoms of the protein.", on=VALID, shrinks=False
)
def exact_areas(method: Any, judge: Judge, areas: Values, *args: Any) -> Iterator[Measurement]:
    if (exact := traces.exact_areas(*args)) is not None:
        yield Measurement(args, exact, areas)


@audit("not-negative", "No area is below zero.")
def not_negative(method: Any, judge: Judge, areas: Values, *args: Any) -> Iterator[Measurement]:
    yield Measurement(args, np.zeros(len(areas)), areas, relation="at least")


def _over_all_proteins(trial: Trial, rng: Generator) -> Iterator[Measurement]:
    chains = traces.chains()
    answers = [trial(placed(trial.domain, turned(rng, chain.ca_xyz)), chain.residue_types) for chain in chains]
    yield Measurement(
        (), np.hstack([chain.areas for chain in chains]), np.hstack(answers), f"over {len(chains)} proteins"
    )


mean_error = replace(of_atoms.mean_error, measure=_over_all_proteins)


@law("far-groups", "Chains that do not touch have the areas that each has alone.", draws=2)
def far_groups(trial: Trial, rng: Generator, ca_xyz: Floats, residue_types: Indices) -> Iterator[Measurement]:
    gap = 2 * np.linalg.norm(np.ptp(ca_xyz, axis=0)) + REACH if len(ca_xyz) else 0
    first, second = (ca_xyz, residue_types), (turned(rng, ca_xyz) + gap * directions(rng, 1), residue_types)
    both = np.vstack([ca_xyz, second[0]]), np.tile(residue_types, 2)
    alone = [(args, trial(*args)) for args in (first, second)]
    yield Measurement.between(alone, (both, trial(*both)), "beside a distant copy", lambda *parts: np.hstack(parts))


@law("fewer-residues", "Taking residues away lowers no other residue's area.", draws=2)
def fewer_residues(trial: Trial, rng: Generator, ca_xyz: Floats, residue_types: Indices) -> Iterator[Measurement]:
    kept = slice(len(ca_xyz) // 4, None)
    whole, part = (ca_xyz, residue_types), (ca_xyz[kept], residue_types[kept])
    before, after = (whole, trial(*whole)), (part, trial(*part))
    yield Measurement.between([before], after, "without its first quarter", lambda areas: areas[kept], "at least")


def _reordered(rng: Generator, domain: Domain, ca_xyz: Floats, residue_types: Indices) -> Changed:
    order = rng.permutation(len(ca_xyz))
    return Changed((ca_xyz[order], residue_types[order]), "in another order", lambda areas: areas[order])


def likely_classes(trial: Trial, rng: Generator, claimed: Accuracy) -> Iterator[Accuracy]:
    if (error := next(mean_error.measure(trial, rng)).discrepancy.mean()) < USELESS_ERROR:
        for tolerance in ROUND_NUMBERS[1.02 * error <= ROUND_NUMBERS][:2]:
            yield Accuracy("tolerance", float(tolerance))


LAWS = (
    exact_areas,
    not_negative,
    mean_error,
    invariant(motions.rotation),
    invariant(motions.translation),
    invariant(Transform("residue-order", "Reordering the residues reorders their areas.", _reordered)),
    far_groups,
    fewer_residues,
)

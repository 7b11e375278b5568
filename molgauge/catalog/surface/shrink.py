"""The search for the fewest and roundest atoms that still show a failure."""

import numpy as np

from molgauge.catalog.surface.molecules import CLOSEST_CENTRES, WATER
from molgauge.catalog.surface.survey import survey
from molgauge.declare.arguments import Args
from molgauge.declare.shrinking import Fails, fewer_rows, first_failing, rounder_numbers, with_rows

PER_ATOM = (0, 1)
CARBON = 1.7  # Å


def shrink(args: Args, still_fails: Fails, worst: int, per_atom: tuple[int, ...] = PER_ATOM) -> Args:
    def fails(args: Args) -> bool:
        facts = survey(*args[:3])
        return bool(np.all(facts.nearest >= CLOSEST_CENTRES)) and still_fails(args)

    xyz, radii, probe = args[:3]
    if worst < len(radii):
        (near,) = np.nonzero(np.linalg.norm(xyz - xyz[worst], axis=1) <= radii + radii[worst] + 2.001 * probe)
        if len(near) < len(radii) and fails(neighbourhood := with_rows(args, per_atom, near)):
            args = neighbourhood
    args = fewer_rows(args, per_atom, fails)
    args = first_failing(args, 0, [args[0] - args[0][:1]], fails)
    if len(args[1]) == 2:
        args = first_failing(args, 0, [np.outer([0, np.linalg.norm(args[0][1] - args[0][0])], [1, 0, 0])], fails)
    unusual = []
    for position, usual in (2, WATER), (1, np.full(len(args[1]), CARBON)):
        args = first_failing(args, position, [usual], fails)
        unusual += [position] * (not np.array_equal(args[position], usual))
    return rounder_numbers(args, fails, [*unusual, 0])

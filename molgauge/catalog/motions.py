"""Rigid motions of a method's first argument, `xyz`, which leave its answer as it is."""

from typing import Any

import numpy as np
from numpy.random import Generator

from molgauge.catalog.space import directions, placed, reach, turned
from molgauge.declare.inputs import Domain
from molgauge.declare.symmetry import Changed, Transform
from molgauge.reference.arrays import Floats

OTHER_NAMES = ("coords", "coord", "coordinates", "positions", "pos", "centers", "centres", "points", "x")  # for xyz


def _rotated(rng: Generator, domain: Domain, xyz: Floats, *rest: Any) -> Changed:
    return Changed((placed(domain, turned(rng, xyz)), *rest), "after a rotation")


def _translated(rng: Generator, domain: Domain, xyz: Floats, *rest: Any) -> Changed:
    distance = reach(domain) * rng.uniform(0.4, 0.8)
    return Changed((placed(domain, xyz + distance * directions(rng, 1)), *rest), f"after a move of {distance:,.0f} Å")


def _reflected(rng: Generator, domain: Domain, xyz: Floats, *rest: Any) -> Changed:
    axis = rng.integers(3)
    return Changed((placed(domain, xyz * (1 - 2 * np.eye(3)[axis])), *rest), f"with {'xyz'[axis]} negated")


rotation = Transform("rotation", "Rotating the atoms does not change the answer.", _rotated)
translation = Transform("translation", "Moving all the atoms together does not change the answer.", _translated)
reflection = Transform("reflection", "A mirror image has the same answer.", _reflected, realistic=False)

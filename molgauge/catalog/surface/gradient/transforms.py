"""Changes to an input whose effect on the true gradient is known."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from molgauge.catalog.space import placed, rotation_matrix
from molgauge.catalog.surface import transforms as of_areas
from molgauge.catalog.surface.gradient.inputs import random_weights
from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Domain
from molgauge.declare.symmetry import Changed, Transform
from molgauge.reference.arrays import Floats


def _mapped(matrix: Floats, setting: str, domain: Domain, xyz: Floats, *rest: object) -> Changed:
    centre = xyz.sum(axis=0) / max(len(xyz), 1)
    return Changed((placed(domain, centre + (xyz - centre) @ matrix), *rest), setting, lambda answer: answer @ matrix)


def _rotated(rng: Generator, domain: Domain, *args: Floats) -> Changed:
    return _mapped(rotation_matrix(rng), "after a rotation", domain, *args)


def _reflected(rng: Generator, domain: Domain, *args: Floats) -> Changed:
    axis = rng.integers(3)
    return _mapped(np.diag(1 - 2 * np.eye(3)[axis]), f"with {'xyz'[axis]} mirrored", domain, *args)


def _reordered(rng: Generator, domain: Domain, *args: Floats) -> Changed:
    changed = of_areas.atom_order.apply(rng, domain, *args[:3])
    return changed._replace(args=(*changed.args, changed.carry(args[3])))


def _scaled(rng: Generator, domain: Domain, *args: Floats) -> Changed:
    changed = of_areas.scale.apply(rng, domain, *args[:3])
    k = np.sqrt(changed.carry(np.ones(1)))
    return Changed((*changed.args, args[3]), changed.setting, lambda answer: k * answer)


def _probe_in_radii(rng: Generator, domain: Domain, *args: Floats) -> Changed:
    changed = of_areas.probe_in_radii.apply(rng, domain, *args[:3])
    return changed._replace(args=(*changed.args, args[3]))


rotation = Transform("rotation", "The gradient rotates with the atoms.", _rotated)
reflection = Transform("reflection", "A mirror image has the mirrored gradient.", _reflected, realistic=False)
atom_order = Transform("atom-order", "Reordering the atoms and weights only reorders the gradient.", _reordered)
scale = Transform("scale", "Multiplying all lengths by k multiplies the gradient by k.", _scaled, realistic=False)
probe_in_radii = replace(of_areas.probe_in_radii, apply=_probe_in_radii)


def variations(rng: Generator, domain: Domain, *args: Floats) -> Iterator[tuple[str, Args]]:
    """Yield inputs that a careless cache would take for this one."""
    xyz, radii, probe, weights = args
    for change, spheres in of_areas.variations(rng, domain, xyz, radii, float(probe)):
        yield change, (*spheres, weights)
    yield "new weights", (xyz, radii, probe, random_weights(rng, domain, len(weights)))


def disguise(rng: Generator, domain: Domain, xyz: Floats, radii: Floats, probe: float, weights: Floats) -> Changed:
    """Turn and shift the atoms, and begin at another one, which keeps neighbours near each other in memory."""
    start, matrix = rng.integers(max(len(radii), 1)), rotation_matrix(rng)
    xyz, radii, weights = (np.roll(column, -start, axis=0) for column in (xyz, radii, weights))
    moved = _mapped(matrix, "after a rigid motion", domain, xyz + rng.uniform(-1, 1, 3), radii, probe, weights)
    return moved._replace(carry=lambda answer: np.roll(answer @ matrix.T, start, axis=0))

"""Changes to an input whose effect on the true areas is known."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from molgauge.catalog.space import directions, turned
from molgauge.catalog.surface.molecules import spheres
from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Domain
from molgauge.declare.symmetry import Changed, Transform
from molgauge.reference.arrays import Floats

MOST_FOR_ALL_VARIATIONS = 2000  # atoms


def _reordered(rng: Generator, domain: Domain, xyz: Floats, radii: Floats, probe: float) -> Changed:
    order = rng.permutation(len(radii))
    if np.all(np.diff(order) > 0):
        order = order[::-1]
    return Changed((xyz[order], radii[order], probe), "with the atoms in another order", lambda areas: areas[order])


def _scaled(rng: Generator, domain: Domain, xyz: Floats, radii: Floats, probe: float) -> Changed:
    k = rng.choice([0.1, 0.3, 0.7, 1.5, 3.0, 10.0]).item()
    return Changed((k * xyz, k * radii, k * probe), f"with all lengths times {k:g}", lambda areas: k**2 * areas)


def _probe_in_radii(rng: Generator, domain: Domain, xyz: Floats, radii: Floats, probe: float) -> Changed:
    moved = probe * rng.choice([0.5, 1.0]).item()
    return Changed((xyz, radii + moved, probe - moved), f"with {moved:g} Å moved from the probe to the radii")


atom_order = Transform("atom-order", "Reordering the atoms only reorders their areas.", _reordered)
scale = Transform("scale", "Multiplying all lengths by k multiplies the areas by k².", _scaled, realistic=False)
probe_in_radii = Transform("probe", "A probe is the same as adding it to the radii.", _probe_in_radii, realistic=False)


def variations(rng: Generator, domain: Domain, xyz: Floats, radii: Floats, probe: float) -> Iterator[tuple[str, Args]]:
    """Yield inputs that a careless cache would take for this one."""
    if not domain.realistic_only:
        moved = xyz.copy()
        moved[len(xyz) // 2 :][:1] = xyz.max(axis=0, initial=0.0) + 2 * (radii.max(initial=0.0) + probe)
        yield "one atom moved", spheres(domain, moved, radii, probe)
        # As between frames, where a neighbour list is tempting to keep.
        yield "every atom moved by 0.2 Å", spheres(domain, xyz + 0.2 * directions(rng, len(xyz)), radii, probe)
    if len(radii) > MOST_FOR_ALL_VARIATIONS:
        return
    # Atoms of one radius trade places: the same molecule and the same array of radii, but other areas.
    traded = np.empty_like(xyz)
    traded[np.argsort(radii)] = xyz[np.lexsort([rng.random(len(radii)), radii])]
    yield "new coordinates", (traded, radii, probe)
    if not domain.realistic_only:
        for step in (3e-3, 1e-5):
            yield (
                f"every atom moved by {step:g} Å",
                spheres(domain, xyz + step * directions(rng, len(xyz)), radii, probe),
            )
        yield "new radii", spheres(domain, xyz, radii + 0.3, probe)
        yield "a new probe", spheres(domain, xyz, radii, probe + 0.3)


def disguise(rng: Generator, domain: Domain, xyz: Floats, radii: Floats, probe: float) -> Changed:
    """Turn and shift the atoms, and begin at another one, which keeps neighbours near each other in memory."""
    start = rng.integers(max(len(radii), 1))
    moved = turned(rng, np.roll(xyz, -start, axis=0)) + rng.uniform(-1, 1, 3)
    args = spheres(domain, moved, np.roll(radii, -start), probe)
    return Changed(args, "after a rigid motion", lambda areas: np.roll(areas, start))

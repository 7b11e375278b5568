"""Right implementations in separate steps, so that a subject can change one step and keep the rest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from tests.sound.surface import kernels
from tests.sound.surface.point_sets import golden_spiral


@dataclass(frozen=True)
class Pairs:
    """Spheres, with the probe in their radii, and the ordered pairs in which `other` may shade `atom`."""

    xyz: np.ndarray
    radii: np.ndarray
    atom: np.ndarray  # sorted
    other: np.ndarray

    def __getitem__(self, keep):
        return replace(self, atom=self.atom[keep], other=self.other[keep])

    @property
    def starts(self):
        return np.searchsorted(self.atom, np.arange(len(self.radii) + 1))

    @property
    def counts(self):
        return np.diff(self.starts)

    @property
    def ranks(self):
        """Each pair's place in its atom's list."""
        return np.arange(len(self.atom)) - self.starts[self.atom]

    @property
    def offsets(self):
        return self.xyz.take(self.other, axis=0) - self.xyz.take(self.atom, axis=0)

    @property
    def distances(self):
        offsets = self.offsets
        return np.sqrt(np.einsum("ij,ij->i", offsets, offsets))

    @property
    def depths(self):
        """How far the two spheres reach into each other."""
        return self.radii[self.atom] + self.radii[self.other] - self.distances

    @property
    def twins(self):
        return (self.distances == 0) & (self.radii[self.atom] == self.radii[self.other])

    @property
    def spheres(self):
        return 4 * np.pi * self.radii**2

    def owners(self, chosen):
        """Return which atoms have any of the chosen pairs."""
        return np.bincount(self.atom[chosen], minlength=len(self.radii)) > 0

    def caps(self, dtype=np.float64):
        return kernels.caps_of(self.xyz.astype(dtype), self.radii.astype(dtype), self.atom, self.other)


def overlaps(xyz, radii, probe):
    """Return all overlapping pairs, sorted by both atoms."""
    xyz, radii = np.array(xyz, dtype=float, order="C").reshape(-1, 3), np.asarray(radii, dtype=float) + probe
    if radii.shape != (len(xyz),):
        raise ValueError(f"{len(xyz)} centres, but radii of shape {radii.shape}")
    along = xyz @ [0.48, 0.6, 0.64]
    return Pairs(xyz, radii, *kernels.overlapping_pairs(xyz, radii, np.argsort(along), along))


@dataclass(frozen=True)
class Base:
    """A sound implementation, called as `base(xyz, radii, probe)`, and its honest claim."""

    name: str
    claim: dict
    fractions: Callable  # (starts, caps) → the exposed fraction of each atom

    @property
    def dtype(self):
        return np.float32 if self.claim.get("float32") else np.float64

    def __call__(self, xyz, radii, probe):
        return self.shaded(overlaps(xyz, radii, probe))

    def shaded(self, pairs, caps=None):
        """Return the areas that these pairs, or these caps in their place, leave."""
        caps = pairs.caps(self.dtype) if caps is None else np.ascontiguousarray(caps, self.dtype)
        return pairs.spheres * self.fractions(pairs.starts, caps)

    def without(self, pairs, lost):
        """Return the areas when some of the overlapping pairs are overlooked."""
        return self.shaded(pairs[~lost])


class Tuned(Base):
    """The package's own exact kernel, wherever it can serve."""

    def __call__(self, xyz, radii, probe):
        from molgauge.implementations.surface.cpu import areas

        return areas(xyz, radii, probe)

    def without(self, pairs, lost):
        affected = pairs.owners(lost)
        return np.where(affected, self.shaded(pairs[affected[pairs.atom] & ~lost]), self(pairs.xyz, pairs.radii, 0.0))


def points(count, point_set=golden_spiral, **claim):
    """Return Shrake and Rupley's method on `point_set(count)`, which is built at the first call."""

    @cache
    def columns(dtype):
        return np.ascontiguousarray(point_set(count).T, dtype)

    def fractions(starts, caps):
        return kernels.shrake_rupley(starts, caps, columns(caps.dtype))

    return Base("_".join([f"points{count}", *claim]), {"points": count, **claim}, fractions)


def midpoints(count):
    """Return the heights and weights of equally thick slices."""
    return (2 * np.arange(count) + 1) / count - 1, np.full(count, 1 / count)


def slices(count, rule=midpoints, **claim):
    """Return Lee and Richards' method along z, with the heights and weights of `rule(count)`."""
    heights, weights = rule(count)

    def fractions(starts, caps):
        return kernels.lee_richards(starts, caps, heights.astype(caps.dtype), weights)

    return Base("_".join([f"slices{count}", *claim]), {"slices": count, **claim}, fractions)


def _cell_fractions(starts, caps):
    return kernels.power_cell(starts, caps, 1e-6 if caps.dtype == np.float32 else 1e-13)


def independent_caps(pairs):
    """Estimate areas as if caps fell at random, after Wodak and Janin (1980), with a fitted exponent."""
    left = np.clip((1 + pairs.caps()[:, 3]) / 2, 1e-9, 1)
    return pairs.spheres * np.exp(0.6 * np.bincount(pairs.atom, np.log(left), len(pairs.radii)))


EXACT = Tuned("exact", {}, _cell_fractions)
CELLS = Base("cells", {}, _cell_fractions)
CELLS_32 = Base("cells_float32", {"float32": True}, _cell_fractions)
POINTS, POINTS_32, FEW_POINTS = points(960), points(960, float32=True), points(100)
SLICES, SLICES_32 = slices(20), slices(20, float32=True)

"""What the laws and judges need to know about one input. Each fact is found once, and only if asked for."""

import zlib
from functools import cached_property, lru_cache

import numpy as np
from scipy.spatial import KDTree

from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.surface.arguments import validated
from molgauge.reference.surface.exact import SPHERE, Exposure, exposure
from molgauge.reference.surface.neighbours import Neighbourhood, neighbourhoods

# The reference takes a fifth of a millisecond for each atom that has neighbours.
MOST_FOR_REFERENCE, SAMPLE = 10_000, 4_000
SAME = 1e-11  # relative: lengths this close are taken as meant to be equal


class Survey:
    def __init__(self, xyz: Floats, radii: Floats, probe: float, sample: int = 0) -> None:
        """`sample`, if given, is the most atoms to put to the reference while the tuned kernel agrees with it."""
        self.xyz, self.radii, self.grown, self._sample = xyz, radii, radii + probe, sample

    @property
    def areas(self) -> Floats:
        return self._exposures[0] * self.grown**2

    @property
    def solid_angles(self) -> Floats:
        return self._exposures[0]

    @property
    def perimeters(self) -> Floats:
        """The length of each atom's exposed boundary on the unit sphere; NaN where a large input was not sampled."""
        return self._exposures[1]

    @cached_property
    def first_twin(self) -> Indices:
        """For each atom, the first sphere identical to it: usually itself."""
        if not self._coincident.any():
            return np.arange(len(self.xyz))
        spheres = np.column_stack([self.xyz, self.grown]) + 0.0
        _, first, which = np.unique(spheres, axis=0, return_index=True, return_inverse=True)
        return first[which.ravel()]

    @cached_property
    def nearest(self) -> Floats:
        """The distance from each centre to the nearest different one."""
        if not self._coincident.any():
            return self._closest[0]
        return KDTree(np.unique(self.xyz + 0.0, axis=0)).query(self.xyz, k=[2])[0][:, 0]

    @cached_property
    def lone(self) -> np.ndarray:
        """Which atoms are plainly out of every other's reach."""
        return self._closest[0] > 1.01 * (self.grown + self.grown.max(initial=0.0))

    @cached_property
    def collinear(self) -> bool:
        if len(self.xyz) < 3:
            return False
        length, width, _ = np.linalg.svd(self.xyz - self.xyz[0], compute_uv=False)
        return bool(width <= 1e-9 * length)

    @cached_property
    def degenerate(self) -> bool:
        """Whether there are no atoms, or atoms without size, coincident, tangent, engulfed, in line or on a lattice."""
        if not self.radii.size or not self.radii.all() or self.collinear or self._coincident.any():
            return True
        i, j = self._tree.query_pairs(2.01 * self.grown.max(), output_type="ndarray").T
        distances, reach = np.linalg.norm(self.xyz[i] - self.xyz[j], axis=1), self.grown[i] + self.grown[j]
        tangent = np.abs(distances - reach) <= SAME * reach
        engulfed = distances <= np.abs(self.grown[i] - self.grown[j]) + SAME * reach
        regular = 3 * len(np.unique(distances.round(8))) < len(distances)
        return bool(tangent.any() or engulfed.any() or regular)

    @cached_property
    def independent(self) -> Indices:
        """Atoms whose sampling errors are as good as independent: none, if the input has a favoured direction."""
        _, distinct = np.unique(self.solid_angles.round(9), return_index=True)
        atoms = distinct[(self.perimeters[distinct] > 0) & ~self._coincident[distinct]]
        distances, closest = (column[atoms] for column in self._closest)
        bonds = (self.xyz[closest] - self.xyz[atoms]) / distances[:, None]
        return atoms if atoms.size and _point_every_way(bonds) else atoms[:0]

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.xyz)

    @cached_property
    def _closest(self) -> tuple[Floats, Indices]:
        distances, atoms = self._tree.query(self.xyz, k=[2])
        return distances[:, 0], atoms[:, 0]

    @property
    def _coincident(self) -> np.ndarray:
        return self._closest[0] == 0

    @cached_property
    def _exposures(self) -> Floats:
        (touching,) = np.nonzero(~self.lone)
        exposures = np.outer([SPHERE, 0.0], self.lone)
        if len(touching) > (self._sample or MOST_FOR_REFERENCE):
            rng = np.random.default_rng(zlib.crc32(self.xyz.tobytes()) if self._sample else len(touching))
            sample = rng.choice(touching, self._sample or SAMPLE, replace=False)
            tuned, confirmed = self._tuned_solid_angles(), self._by_reference(sample)
            if np.allclose(tuned[sample], confirmed[0], rtol=0, atol=1e-9):
                exposures[0], exposures[1, touching], exposures[:, sample] = tuned, np.nan, confirmed
                return exposures
        exposures[:, touching] = self._by_reference(touching)
        return exposures

    def _by_reference(self, atoms: Indices) -> Floats:
        found = np.zeros((2, len(self.xyz)))
        for sphere in neighbourhoods(self.xyz, self.grown, atoms):
            found[:, sphere.atom] = _exposure(sphere.radius, sphere.offsets.tobytes(), sphere.radii.tobytes())
        return found[:, atoms]

    def _tuned_solid_angles(self) -> Floats:
        from molgauge.implementations.surface.cpu import areas

        return areas(self.xyz, self.grown, 0.0) / np.where(self.grown > 0, self.grown**2, 1.0)


def _point_every_way(bonds: Floats) -> bool:
    """Of random unit vectors, 3.4% lie within 15° of any line, and the mean square along any line is a third."""
    aligned = np.abs(bonds @ bonds[:100].T) > np.cos(np.radians(15))
    return bool(aligned.mean(axis=0).max() < 0.15 and np.linalg.eigvalsh(bonds.T @ bonds / len(bonds))[0] > 0.2)


def survey(xyz: Floats, radii: Floats, probe: float, held: Survey | None = None, sample: int = 0) -> Survey:
    """Return the input's survey. A frame of a trajectory brings its own, as a fourth argument."""
    if held is not None:
        return held
    xyz, radii, probe = validated(xyz, radii, probe)
    remembered = _large_survey if len(xyz) > MOST_FOR_REFERENCE else _survey
    return remembered(xyz.tobytes(), radii.tobytes(), probe, sample)


@lru_cache(maxsize=256)
def _survey(xyz: bytes, radii: bytes, probe: float, sample: int) -> Survey:
    return Survey(np.frombuffer(xyz).reshape(-1, 3), np.frombuffer(radii), probe, sample)


# Few of the large, since a sweep of the PDB meets hundreds of ribosomes in a row.
_large_survey = lru_cache(maxsize=16)(_survey.__wrapped__)


@lru_cache(maxsize=50_000)
def _exposure(radius: float, offsets: bytes, radii: bytes) -> Exposure:
    """Remember neighbourhoods, since shrinking an input leaves most of them as they were."""
    sizes = np.frombuffer(radii)
    return exposure(Neighbourhood(0, radius, np.frombuffer(offsets).reshape(-1, 3), sizes, np.arange(len(sizes))))

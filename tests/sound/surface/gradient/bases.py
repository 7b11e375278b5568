"""Right gradients in separate steps, so that a subject can change one step and keep the rest."""

from dataclasses import dataclass

import numpy as np

from tests.sound.surface.bases import overlaps
from tests.sound.surface.kernels import compiled


@compiled
def arc_moments(starts, caps):
    """Return ∫ 1 dt and ∫ p dt over each cap's exposed arcs, by textbook formulas in the precision of the caps."""
    real = caps.dtype.type
    zero, one, turn = real(0), real(1), real(2 * np.pi)
    moments = np.zeros((len(caps), 4), caps.dtype)
    begin, end = np.empty((2, 2 * len(caps) + 1), caps.dtype)
    for atom in range(len(starts) - 1):
        own = starts[atom] + np.argsort(caps[starts[atom] : starts[atom + 1], 3])  # big caps bury a circle soonest
        for i in own:
            x, y, z, g = caps[i, 0], caps[i, 1], caps[i, 2], caps[i, 3]
            if abs(g) >= one:
                continue
            ex, ey, ez = (zero, z, -y) if abs(x) < 0.5 else (y, -x, zero)
            scale = np.sqrt((one - g * g) / (ex * ex + ey * ey + ez * ez))
            ex, ey, ez = scale * ex, scale * ey, scale * ez
            nx, ny, nz = y * ez - z * ey, z * ex - x * ez, x * ey - y * ex
            count = 0
            for j in own[own != i]:
                a, b, c = caps[j, 0], caps[j, 1], caps[j, 2]
                height = caps[j, 3] - g * (a * x + b * y + c * z)
                east, north = a * ex + b * ey + c * ez, a * nx + b * ny + c * nz
                swing = np.sqrt(east * east + north * north)
                if height <= -swing:
                    break
                if height < swing:
                    half = np.arccos(height / swing)
                    first = np.arctan2(north, east) - half
                    first += turn if first < 0 else zero
                    begin[count], end[count] = first, first + half + half
                    begin[count + 1], end[count + 1] = zero, end[count] - turn
                    count += 2
            else:
                begin[count], end[count], reached = turn, turn, zero
                for k in np.argsort(begin[: count + 1]):
                    if begin[k] > reached:
                        angle = begin[k] - reached
                        u, v = np.sin(begin[k]) - np.sin(reached), np.cos(reached) - np.cos(begin[k])
                        moments[i, 0] += angle
                        moments[i, 1] += angle * g * x + u * ex + v * nx
                        moments[i, 2] += angle * g * y + u * ey + v * ny
                        moments[i, 3] += angle * g * z + u * ez + v * nz
                    reached = max(reached, end[k])
    return moments


def gathered(atoms, terms, count):
    """Sum the rows of `terms` by atom."""
    return np.column_stack([np.bincount(atoms, column, count) for column in terms.T]).astype(float)


@dataclass(frozen=True)
class Base:
    """A sound implementation, called as `base(xyz, radii, probe, weights)`, and its honest claim."""

    name: str
    claim: dict

    def __call__(self, xyz, radii, probe, weights):
        return self.of_pairs(overlaps(xyz, radii, probe), weights)

    def slopes(self, pairs):
        """Return the derivative of each pair's first atom's area by the offset to the other."""
        caps = pairs.caps(np.float32 if self.claim.get("float32") else np.float64)
        moments, radii, distances = arc_moments(pairs.starts, caps), pairs.radii[pairs.atom], pairs.distances
        ratios = radii / np.where(distances > 0, distances, np.inf)
        return radii[:, None] * (moments[:, :1] * caps[:, :3] - ratios[:, None] * moments[:, 1:])

    def of_pairs(self, pairs, weights):
        terms = weights[pairs.atom, None] * self.slopes(pairs)
        return gathered(pairs.other, terms, len(weights)) - gathered(pairs.atom, terms, len(weights))

    def without(self, pairs, lost, weights):
        """Return the gradient when some of the overlapping pairs are overlooked."""
        return self.of_pairs(pairs[~lost], weights) if lost.any() else self(pairs.xyz, pairs.radii, 0.0, weights)


class Tuned(Base):
    """The package's own exact kernel, wherever it can serve."""

    def __call__(self, xyz, radii, probe, weights):
        from molgauge.implementations.surface.cpu import gradient

        return gradient(xyz, radii, probe, weights)


EXACT, TEXTBOOK, TEXTBOOK_32 = Tuned("exact", {}), Base("textbook", {}), Base("float32", {"float32": True})

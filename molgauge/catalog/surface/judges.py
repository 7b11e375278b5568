"""The accuracy classes of surface areas. docs/accuracy.md derives each bound."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from molgauge.catalog.surface.survey import Survey, survey
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args
from molgauge.declare.errors import UsageError
from molgauge.declare.inputs import Values
from molgauge.declare.judge import Judge, Measurement, Objection, beyond
from molgauge.reference.surface.exact import SPHERE, TURN

EXACT_WITHIN, MOLECULAR_RADIUS = 1e-6, 4.0  # Å², and the Å beyond which it grows with the sphere
MOST_POINTS = 20_000  # that can be told from the areas


class Exact(Judge):
    def round_off(self, args: Args, values: Values) -> Values:
        facts = survey(*args)
        floor = EXACT_WITHIN * np.maximum(1.0, (facts.grown / MOLECULAR_RADIUS) ** 2)
        if self.accuracy.float32:
            # Where circles nearly touch, the angle at which they cross keeps only half of its digits.
            floor = floor + 8 * np.sqrt(self.accuracy.epsilon) * facts.grown**2 * ~facts.lone
        return floor + self.drift(facts)

    def drift(self, facts: Survey) -> Values:
        """How far rounding the input and summing the area can move each value."""
        radii, epsilon = facts.grown, self.accuracy.epsilon
        shift = epsilon * (np.linalg.norm(facts.xyz, axis=1) + radii.max(initial=0.0))
        # A neighbour d away that moves by δ turns its cap by δ/d, so near twins are ill-conditioned.
        moved = 25 * shift * radii * (1 + 2 * radii / facts.nearest) * ~facts.lone
        return moved + max(16, self.accuracy.value) * epsilon * SPHERE * radii**2

    def objection(self, measurement: Measurement) -> Objection | None:
        """Judge identical spheres by their total, which they may share in any way."""
        first_twin = survey(*measurement.args).first_twin

        def pooled(values: Values) -> Values:
            return np.bincount(first_twin, values, minlength=len(values)).astype(np.float64)

        totals = replace(measurement, expected=pooled(measurement.expected), actual=pooled(measurement.actual))
        objection = beyond(totals, pooled(self.allowed(measurement)))
        if objection and np.any(first_twin != np.arange(len(first_twin))):
            return replace(objection, reason=f"{objection.reason} (identical spheres are totalled under the first)")
        return objection


class Sampled(Exact):
    """Each value within a hard bound; and over many atoms, the scatter of even samples, and no bias."""

    tightens = 1
    TOLERATED: ClassVar[float]  # the most scatter that counts as even, as a multiple of the typical
    CHANCE: ClassVar[float]  # times 1/√n: over five standard errors of the measured multiple
    FEWEST_ATOMS = 150
    # The atoms on either side of a circle err alike, so this is 7.5/√2 = 5.3 standard errors.
    MOST_BIAS = 7.5
    OUTLIER = 4

    def __init__(self, accuracy: Accuracy) -> None:
        if accuracy.value % 1:
            raise UsageError(f"{accuracy.name} must be a whole number, not {accuracy.value}")
        super().__init__(accuracy)
        self.share = SPHERE / accuracy.value  # of the unit sphere, for each sample

    def worst(self, perimeters: Values) -> Values:
        """The largest error on the unit sphere."""
        raise NotImplementedError

    def typical(self, perimeters: Values, solid_angles: Values) -> tuple[Values, np.ndarray]:
        """The mean absolute error on the unit sphere over random rotations, and for which atoms it is reliable."""
        raise NotImplementedError

    def allowance(self, args: Args, values: Values) -> Values:
        facts = survey(*args)
        # Spheres in line can leave a ring with no width, and samples may lie right on it.
        perimeters = np.nan_to_num(facts.perimeters, nan=4 * TURN) + TURN * facts.collinear
        return self.round_off(args, values) + self.worst(perimeters) * facts.grown**2 * ~facts.lone

    def objection(self, measurement: Measurement) -> Objection | None:
        if objection := super().objection(measurement):
            return objection
        facts = survey(*measurement.args)
        if measurement.to_round_off or not np.array_equal(measurement.expected, facts.areas):
            return None
        return self.scatter(measurement) or self.bias(measurement)

    def scatter_ratio(self, measurement: Measurement) -> tuple[float, int]:
        """Return the errors' size as a multiple of the typical, and the number of errors behind it."""
        errors, typical, reliable, drift = self._errors(measurement)
        ratios = np.minimum(np.abs(errors) / np.hypot(typical, drift), self.OUTLIER)[:, reliable]
        return float(ratios.sum() / max(ratios.size, 1)), ratios.size

    def scatter(self, measurement: Measurement) -> Objection | None:
        """Judge the size of the errors in one answer, or in a row of answers for each of several rotations."""
        ratio, count = self.scatter_ratio(measurement)
        if count < self.FEWEST_ATOMS or ratio <= (limit := self.TOLERATED + self.CHANCE / np.sqrt(count)):
            return None
        even = f"{self.accuracy.value:.0f} even {self.accuracy.name}"
        return Objection(f"errors are {ratio:.2f} times those of {even}; the limit is {limit:.2f}", measurement)

    def bias_score(self, measurement: Measurement) -> tuple[float, int]:
        """Return the sum of the errors in units of its chance spread, and the number of atoms behind it."""
        errors, typical, _, drift = self._errors(measurement)
        means = errors.mean(axis=0)
        spread = np.sqrt(max(np.sum(means**2), np.pi / 2 * np.sum(typical**2) / len(errors)))
        return float(means.sum() / (spread + drift.sum() / self.MOST_BIAS)) if len(means) else 0.0, len(means)

    def bias(self, measurement: Measurement) -> Objection | None:
        """Judge the sum of the errors, as `scatter` judges their size."""
        score, count = self.bias_score(measurement)
        if count < self.FEWEST_ATOMS or abs(score) <= self.MOST_BIAS:
            return None
        excess = abs(measurement.actual.sum() / measurement.expected.sum() - 1)
        direction = "large" if score > 0 else "small"
        return Objection(f"areas are too {direction} by {100 * excess:.2g}%, more than chance explains", measurement)

    def _errors(self, measurement: Measurement) -> tuple[Values, Values, np.ndarray, Values]:
        facts = survey(*measurement.args)
        atoms = facts.independent
        typical, reliable = self.typical(facts.perimeters[atoms], facts.solid_angles[atoms])
        errors = np.atleast_2d(measurement.actual - measurement.expected)[:, atoms]
        return errors, typical * facts.grown[atoms] ** 2, reliable, self.drift(facts)[atoms]


class Points(Sampled):
    """Only points near the exposed boundary can err, and their number follows its length."""

    TOLERATED, CHANCE = 1.15, 6.0
    FEWEST_OF_THOSE_CLAIMED = 0.85  # ring-shaped sets fall a little short of the number asked for

    def scatter(self, measurement: Measurement) -> Objection | None:
        """A shortfall that chance could hide in the errors still shows in the areas' steps."""
        ratio, count = self.scatter_ratio(measurement)
        if count >= self.FEWEST_ATOMS and ratio > 1.05:
            counted = points_counted(measurement)
            if 0 < counted < self.FEWEST_OF_THOSE_CLAIMED * self.accuracy.value:
                return Objection(f"the areas are counted from {counted} points, and err accordingly", measurement)
        return super().scatter(measurement)

    def worst(self, perimeters: Values) -> Values:
        return 0.6 * np.sqrt(self.share) * perimeters + 3 * self.share

    def typical(self, perimeters: Values, solid_angles: Values) -> tuple[Values, np.ndarray]:
        # A patch thinner than the points' spacing holds a Poisson number of them.
        thin = np.minimum(solid_angles, np.abs(SPHERE - solid_angles)) / self.share
        variance = np.minimum(0.1 * perimeters / np.sqrt(self.share), thin)
        return 0.69 * self.share * np.sqrt(variance), variance > 0.3


class Slices(Sampled):
    """The midpoint rule errs mostly where a circle's top or bottom falls inside a slice."""

    TOLERATED, CHANCE = 1.25, 9.0

    def worst(self, perimeters: Values) -> Values:
        return self.share * (1 + perimeters / TURN)

    def typical(self, perimeters: Values, solid_angles: Values) -> tuple[Values, np.ndarray]:
        thickness = self.share / TURN
        return 0.17 * perimeters**0.65 * thickness**1.38, perimeters > 2 * thickness


def points_counted(measurement: Measurement) -> int:
    """Return the smallest N for which the areas are whole N-ths of their spheres, or 0."""
    facts, counts = survey(*measurement.args), np.arange(2, MOST_POINTS + 1)
    shares = np.atleast_2d(measurement.actual)[0, facts.independent] / (SPHERE * facts.grown[facts.independent] ** 2)
    points = np.outer(counts, np.unique(shares)[-60:])
    whole = np.all(np.abs(points - points.round()) < 0.02, axis=1) & points.round().any(axis=1)
    return int(counts[whole][0]) if whole.any() else 0

"""The exact class of gradients: 1e-6 for each unit of weight, and more only where the true gradient is that unsure."""

from collections.abc import Iterable

import numpy as np

from molgauge.catalog.surface.gradient.conditioning import at_a_kink, doubts
from molgauge.catalog.surface.judges import EXACT_WITHIN, MOLECULAR_RADIUS
from molgauge.catalog.surface.survey import survey
from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Values
from molgauge.declare.judge import Judge, Measurement

# Atoms. A real structure may hold one atom twice, and that must not excuse the rest of a timed answer.
MOST_EXCUSED_WHOLE = 200


class ExactGradient(Judge):
    ULPS = 64  # of the radius, for summing the arcs

    def round_off(self, args: Args, values: Values) -> Values:
        return self._within(args, range(len(values)))

    def allowed(self, measurement: Measurement) -> Values:
        """Doubts cost twice as much as the reference, so they are found only for atoms that are off without them."""
        if measurement.allowed is not None:
            return measurement.allowed
        args = measurement.args
        suspects = np.flatnonzero(np.any(measurement.discrepancy > self._floor(args), axis=1))
        if not suspects.size:
            return np.full(measurement.actual.shape, self._floor(args))
        own = self._within(args, suspects)
        if not measurement.sources:
            return own
        # A rotation mixes an atom's components, and keeps only their length. Infinity would become NaN.
        inherited = (np.minimum(self.round_off(*source), 1e150) for source in measurement.sources)
        return own + np.linalg.norm(measurement.carry(*inherited), axis=1, keepdims=True)

    def _floor(self, args: Args) -> float:
        _, radii, probe, weights = args
        radius = radii.max(initial=0.0) + probe
        within = EXACT_WITHIN * max(1.0, radius / MOLECULAR_RADIUS) + self.ULPS * self.accuracy.epsilon * radius
        return within * np.abs(weights).max(initial=0.0)

    def _within(self, args: Args, atoms: Iterable[int]) -> Values:
        """Return the floor, with the doubts of the atoms listed."""
        facts, weights = survey(*args[:3]), args[3]
        if len(weights) <= MOST_EXCUSED_WHOLE and at_a_kink(facts):
            return np.full((len(weights), 3), np.inf)
        return np.outer(self._floor(args) + doubts(facts, weights, self.accuracy.epsilon, atoms), np.ones(3))

"""The Markov family's implementations that must fail under their claims, by method."""

from tests.faults.markov import forecast, transition_matrix
from tests.subjects import subjects_in

FAULTS = {"transition-matrix": subjects_in(transition_matrix), "forecast": subjects_in(forecast)}

"""The Markov family's implementations that must pass under their claims, by method."""

from tests.sound.markov import forecast, transition_matrix
from tests.subjects import subjects_in

SOUND = {"transition-matrix": subjects_in(transition_matrix), "forecast": subjects_in(forecast)}

"""The Markov family: transition matrices, and forecasts of trajectories."""

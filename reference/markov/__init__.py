"""Markov chains, and forecasts of trajectories by them."""

"""Adapters for other projects' Markov estimators."""

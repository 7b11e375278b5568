"""Tuned regression and variable selection, and adapters for their peers."""

"""Tuned Markov kernels, and adapters for peers."""

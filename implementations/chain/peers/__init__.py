"""Adapters for other people's radii of gyration, gradients and splits.

An adapter only converts: it neither checks the input nor repairs the answer. Its `prepare` binds the converted
arguments to the peer's function, so that the timed step is the peer's own work and nothing else.
"""

"""Adapters for other people's surface-area programs, each in the fastest unbiased mode of its algorithm.

An adapter only converts: it neither checks the input nor repairs the answer. Its `prepare` binds the converted
arguments to the peer's function, so that the timed step is that one call and nothing else.
"""

"""Declarations of the chain family."""

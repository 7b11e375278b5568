"""Declarations of the surface family."""

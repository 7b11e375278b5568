"""Implementations of solvent-accessible surface area."""

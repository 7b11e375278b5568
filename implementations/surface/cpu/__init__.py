"""Exact solvent-accessible surface area, tuned for CPUs."""

from molgauge.implementations.surface.cpu.driver import areas

__all__ = ["areas"]

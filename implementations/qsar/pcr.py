"""The method `pcr`."""

from molgauge.reference.qsar.pcr import pcr, pcr_equation

__all__ = ["pcr", "pcr_equation"]

"""The method `pls`."""

from molgauge.reference.qsar.pls import pls, pls_equation

__all__ = ["pls", "pls_equation"]

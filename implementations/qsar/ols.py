"""The method `ols`."""

from molgauge.reference.qsar.ols import ols, regression

__all__ = ["ols", "regression"]

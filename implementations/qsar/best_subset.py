"""The method `best-subset`."""

from molgauge.reference.qsar.best_subset import best_subset, best_subsets

__all__ = ["best_subset", "best_subsets"]

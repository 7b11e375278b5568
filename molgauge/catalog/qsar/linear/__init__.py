"""The methods `ols`, `pls`, `pcr` and `best-subset`."""

"""Trains the shipped Cα model, whose network is `molgauge.implementations.surface.calpha`."""

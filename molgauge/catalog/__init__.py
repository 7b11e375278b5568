"""The declarations of every method, by family."""

from importlib.metadata import entry_points

from molgauge.catalog.chain.chain import chain as random_chains
from molgauge.catalog.chain.mlp_gradient import mlp_gradient
from molgauge.catalog.chain.rg import rg
from molgauge.catalog.chain.split import split
from molgauge.catalog.surface.sasa import sasa
from molgauge.declare.method import Method


def methods() -> list[Method]:
    """Return our methods, and what installed packages offer as `molgauge.methods` and `molgauge.laws`."""
    ours = [
        sasa,
        rg,
        random_chains,
        mlp_gradient,
        split,
    ]
    laws = entry_points(group="molgauge.laws")
    return [
        method.with_laws(entry.load() for entry in laws if entry.name == method.name)
        for method in (*ours, *(entry.load() for entry in entry_points(group="molgauge.methods")))
    ]

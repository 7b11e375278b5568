"""The declarations of every method, by family."""

from importlib.metadata import entry_points

from molgauge.catalog.chain.chain import chain as random_chains
from molgauge.catalog.chain.mlp_gradient import mlp_gradient
from molgauge.catalog.chain.rg import rg
from molgauge.catalog.chain.split import split
from molgauge.catalog.surface.sasa import sasa
from molgauge.declare.method import Method


def methods() -> list[Method]:
    """Return our methods, and those that installed packages offer under the entry point `molgauge.methods`."""
    return [
        sasa,
        rg,
        random_chains,
        mlp_gradient,
        split,
        *(entry.load() for entry in entry_points(group="molgauge.methods")),
    ]

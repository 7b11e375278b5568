"""The names under which the study's networks and timings go in its results, and what those need."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from molgauge.declare.needs import NotTestable, Package

TORCH, VORONOTA = Package("torch"), Package("voronotalt")

ATOMS, RESIDUES, MSE_ALONE = "atoms", "Cα", "atoms, MSE alone"
NETWORK, DESCRIPTOR, KERNEL, STAND_IN = "network", "descriptor", "exact kernel", "Voronota-LT"
PLAIN, PLAIN_DESCRIPTOR = "plain exact", "plain descriptor"


def of_networks(exhibit: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Leave a figure or a finding out if no network was trained."""

    @wraps(exhibit)
    def shown(results: Any) -> Any:
        if ATOMS not in results:
            raise NotTestable("No network was trained.")
        return exhibit(results)

    return shown

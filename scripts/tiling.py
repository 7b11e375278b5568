"""A huge input, from copies of a smaller one."""

import numpy as np

from molgauge.catalog.space import grid_sites
from molgauge.declare.arguments import Args

MILLION = 1_000_000


def tiled(args: Args, atoms: int) -> Args:
    xyz, radii, probe = args
    sites = grid_sites(-(-atoms // len(xyz)), np.ptp(xyz, axis=0).max() + 3)
    return (sites[:, None] + xyz).reshape(-1, 3)[:atoms], np.resize(radii, atoms), probe

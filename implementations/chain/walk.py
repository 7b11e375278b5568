"""R² and Rg² of a chain from running sums, without its coordinates.

Over n beads, Rg² = Σ|r|² / n − |Σr / n|². The origin is the first bead, so little cancels: the first term averages
three times the result, and is at most n times it.
"""

from molgauge.implementations.compiling import step

Walk = tuple[float, float, float, float, float, float, float]  # the last bead r, Σr and Σ|r|²

START: Walk = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@step
def extended(walk: Walk, dx: float, dy: float, dz: float) -> Walk:
    """Return the walk with one more bond."""
    x, y, z = walk[0] + dx, walk[1] + dy, walk[2] + dz
    return x, y, z, walk[3] + x, walk[4] + y, walk[5] + z, walk[6] + (x * x + y * y + z * z)


@step
def squared_sizes(walk: Walk, segments: int) -> tuple[float, float]:
    """Return R² and Rg²."""
    x, y, z, sum_x, sum_y, sum_z, squares = walk
    beads = segments + 1
    return x * x + y * y + z * z, (squares - (sum_x * sum_x + sum_y * sum_y + sum_z * sum_z) / beads) / beads

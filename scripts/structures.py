"""Structure files as input for the measuring scripts."""

from pathlib import Path

from molgauge.catalog.files import spheres
from molgauge.declare.arguments import Args


def read_input(path: str) -> Args:
    return spheres.arguments(Path(path))

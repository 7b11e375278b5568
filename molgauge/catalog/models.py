"""What `molgauge train` trains, by the method that a trained folder then implements."""

from molgauge.catalog.surface.learned import learned

_LEARNING, _RUNNING = "molgauge.tools.surface.learning", "molgauge.implementations.surface"

SASA = (
    learned(
        "neural",
        "The shipped all-atom model: learned directions, with a learned soft edge",
        f"{_LEARNING}.neural:Neural",
        f"{_RUNNING}.neural:areas",
        requires="torch",
        distribution="torch",
    ),
)
RESIDUE_SASA = (
    learned(
        "calpha",
        "The shipped graph network for a Cα trace",
        f"{_LEARNING}.calpha.model:ResidueModel",
        f"{_RUNNING}.calpha:areas",
    ),
)

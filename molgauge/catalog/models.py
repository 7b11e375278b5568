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
    learned(
        "paper",
        "The network of the study neural-sasa: seven sigmoid layers on 56 neighbours",
        f"{_LEARNING}.paper.models:PaperAtoms",
        f"{_LEARNING}.paper.trained:atom_areas",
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
    learned(
        "paper-calpha",
        "The Cα network of the study neural-sasa, with embedded residue types",
        f"{_LEARNING}.paper.models:PaperResidues",
        f"{_LEARNING}.paper.trained:residue_areas",
        requires="torch",
        distribution="torch",
    ),
)

"""The study of Feng, Ma, Cheng and Wang's neural network for solvent-accessible surface area."""

from molgauge.catalog.surface.study.choices import CHOICES
from molgauge.catalog.surface.study.claims import CLAIMS
from molgauge.catalog.surface.study.experiment import run_neural_sasa
from molgauge.catalog.surface.study.figures import FIGURES
from molgauge.catalog.surface.study.findings import FINDINGS
from molgauge.declare.exhibits import Table
from molgauge.declare.study import Study

neural_sasa = Study(
    "neural-sasa",
    title="Solvent-accessible surface area from a neural network",
    source="Feng Chenbo, Ma Weiqiang, Cheng Run and Wang Jun (Nanjing University), on predicting SASA by deep learning",
    experiment=run_neural_sasa,
    claims=CLAIMS,
    tables={
        "corpus": Table("The corpus", "The authors' has 30,201 proteins and 41.2 million atoms."),
        "trainings": Table("Trainings", "Items are atoms or residues. The authors train for 100 epochs.", decimals=1),
        "errors": Table("Errors on the test groups", "The MAE is of an atom, or of a residue.", 3, errors=True),
        "areas": Table(
            "Exact areas, Å²", "Of atoms and of residues, in the training groups. The claims use Bondi's radii.", 2
        ),
        "learning-curve": Table(
            "Error against the size of the data, Å²",
            "On the validation groups. A point with under 100 epochs had no budget for more, and lies too high.",
            decimals=2,
        ),
        "sum-loss": Table(
            "With and without the sum loss, Å²",
            "Two trainings that differ in nothing else, on the validation groups. A batch is 1,000 random atoms.",
            decimals=3,
        ),
        "unfolding": Table("Unfolded chains", "Test chains, folded and with half or all of their residues melted.", 3),
        "tools": Table("Traditional tools, %", "Mean difference of a total from the exact one with Bondi's radii.", 3),
        "timings": Table(
            "Processor time for each atom, µs",
            "Medians, on one thread, taken in turns in one process. The network's time includes the descriptor's.",
            decimals=2,
        ),
    },
    figures=FIGURES,
    findings=FINDINGS,
    choices=CHOICES,
)

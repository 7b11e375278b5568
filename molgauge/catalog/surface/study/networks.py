"""The part of the experiment that needs PyTorch: what is trained, in what order, and on which groups it is scored."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from molgauge.catalog.surface.study.errors import errors_on, errors_unfolded
from molgauge.catalog.surface.study.names import ATOMS, MSE_ALONE, RESIDUES
from molgauge.catalog.surface.study.published import expected_mae
from molgauge.catalog.surface.study.scales import Size
from molgauge.catalog.surface.study.timings import timings
from molgauge.catalog.surface.study.training import Trainer
from molgauge.tools.surface.learning.paper.models import PaperAtoms, PaperResidues
from molgauge.tools.surface.learning.sampling import about, unrelated

DECADES = (10**4, 10**5, 10**6, 10**7)  # atoms
# Shares of what is left of the budget at the time. The main network goes last, and leaves enough for scoring.
FOR_EACH_POINT, FOR_RESIDUES, FOR_ATOMS = 0.11, 0.22, 0.95
COMPARED_ATOMS = 200_000  # of the validation groups, on which the trainings are compared
COMPARED = ("MAE", "RMSE", "bias", "batch error", "batch error by chance")


def study_networks(trainer: Trainer, size: Size) -> dict[str, Any]:
    train, validation, test = trainer.split
    model, residues, compared = PaperAtoms(), PaperResidues(), about(validation, COMPARED_ATOMS)
    validated: dict[str, dict[str, Any]] = {}

    def validate(name: str, network: Any) -> None:
        validated[name] = trainer.paid(f"validating {name}", partial(errors_on, compared, model, network))

    total = int(train.atoms.sum())
    points = [atoms for atoms in DECADES if 2 * atoms <= total] or [total // 2]
    marks = np.linspace(0.05, 0.35, len(points) + 2).tolist()
    for place, atoms in enumerate(points):
        twin, part = f"atoms, from {atoms:,}", about(train, atoms)
        epochs = trainer.epochs_for(model, part, FOR_EACH_POINT)
        validate(twin, trainer.trained(twin, model, part, epochs, (marks[place], marks[place + 1])))
    # The same structures, epochs, first weights and batches as the last point.
    validate(MSE_ALONE, trainer.trained(MSE_ALONE, PaperAtoms(sum_loss=False), part, epochs, (marks[-2], marks[-1])))

    epochs = trainer.epochs_for(residues, train, FOR_RESIDUES)
    of_residues = trainer.trained(RESIDUES, residues, train, epochs, (0.35, 0.5), size.validations)
    epochs = trainer.epochs_for(model, train, FOR_ATOMS)
    network = trainer.trained(ATOMS, model, train, epochs, (0.5, 0.97), size.validations)
    validate(ATOMS, network)

    trainer.run.progress("scoring the test groups", 0.97)
    step, unfolding = trainer.run.step, unrelated(test, size.proteins)
    trainings = pd.DataFrame.from_dict(trainer.rows, orient="index").rename_axis("network")
    scores = pd.DataFrame.from_dict({k: {c: v[c] for c in COMPARED} for k, v in validated.items()}, orient="index")
    curve = scores.drop(MSE_ALONE)[["MAE", "batch error"]]
    curve = trainings.loc[curve.index, ["items", "epochs"]].rename(columns={"items": "atoms"}).join(curve)
    return {
        ATOMS: step("testing atoms", partial(errors_on, test, model, network)),
        RESIDUES: step("testing residues", partial(errors_on, test, residues, of_residues)),
        "unfolded": step("unfolding", partial(errors_unfolded, unfolding, model, network, trainer.seed)),
        "seconds": step("timing", partial(timings, model, network, size.timed, size.rounds)),
        "trainings": trainings,
        "histories": trainer.histories,
        "learning-curve": curve.assign(**{"the paper's MAE": expected_mae(curve.atoms)}).reset_index(drop=True),
        "sum-loss": scores.loc[[twin, MSE_ALONE]].set_axis(["with the sum", "MSE alone"]).rename_axis("loss"),
    }

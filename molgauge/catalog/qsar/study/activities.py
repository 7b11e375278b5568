"""Linear models against the network, on the 1,017 ChEMBL activities that come with RDKit."""

from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator

from molgauge.declare.needs import NotTestable
from molgauge.formats.tables import read_table
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar.regressor import least_squares
from molgauge.tools.qsar.descriptors import BASIC, descriptors
from molgauge.tools.qsar.validation import as_regressor, explained

ASSAY = "CHEMBL2321810"
TRAINED_ON = 30, 100, 300, 800
MODELS = LINEAR, LATENT, NETWORK = "least squares", "PLS", "network"
NAMES = *BASIC, "MolWt", "FractionCSP3", "NumAromaticRings", "NOCount", "Kappa2", "fr_halogen"


def series() -> tuple[Floats, Floats]:
    folder = Path(str(files("rdkit")), "Contrib", "FreeWilson", "data")
    if not folder.is_dir():
        raise NotTestable("This build of RDKit lacks Contrib/FreeWilson, which the one from `pip install rdkit` has")
    smiles = {name: text for text, name in map(str.split, (folder / f"{ASSAY}.smi").read_text().splitlines())}
    table = read_table(folder / f"{ASSAY}_act.csv")
    return descriptors([smiles[name] for name in table.text("Name")], NAMES), table.numbers("Act")[:, 0]


def scores(rng: Generator, splits: int) -> pd.DataFrame:
    """Return each model's R² on the compounds that a random split leaves out."""
    from molgauge.tools.qsar.linear import PLS
    from molgauge.tools.qsar.nonlinear import Network

    (x, y), rows = series(), []
    for size, split in np.ndindex(len(TRAINED_ON), splits):
        train, test = np.split(rng.permutation(len(y)), [TRAINED_ON[size]])
        models = least_squares, PLS(), Network(random_state=int(rng.integers(2**31)))
        found = [explained(y[test], np.asarray(as_regressor(each)(x[train], y[train], x[test]))) for each in models]
        rows.append({"compounds": len(train), "split": split, **dict(zip(MODELS, found, strict=True))})
    return pd.DataFrame(rows)


def summary(found: pd.DataFrame) -> pd.DataFrame:
    wins = (found[NETWORK] > found[[LINEAR, LATENT]].max(axis=1)).groupby(found.compounds).mean()
    return found.groupby("compounds")[list(MODELS)].median().assign(**{"network best, %": 100 * wins})

"""Molecular descriptors from SMILES, by RDKit."""

import difflib
import importlib.util
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from molgauge.reference.arrays import Floats

# Lipophilicity, bulk, polarity, hydrogen bonds and flexibility.
BASIC = "MolLogP", "MolMR", "TPSA", "NumHDonors", "NumHAcceptors", "NumRotatableBonds"
SETS = "basic", "all"
MOST_NAMED = 5


def names_of(wanted: Sequence[str]) -> list[str]:
    """Return RDKit's own names for these, in any letter case. Each may also be one of `SETS`."""
    # Ipc grows to 1e100 with a molecule's size, and RDKit offers AvgIpc in its place.
    known = {name.lower(): [name] for name in _functions()}
    known |= {"basic": list(BASIC), "all": [name for name in _functions() if name != "Ipc"]}
    for name in wanted:
        if name.lower() not in known:
            close = [known[key][0] for key in difflib.get_close_matches(name.lower(), known.keys() - {*SETS})]
            raise ValueError(
                f"RDKit has no descriptor {name!r}. Give {', '.join([*close, *SETS])}, or another of its names"
            )
    return list(dict.fromkeys(each for name in wanted for each in known[name.lower()]))


def descriptors(smiles: Sequence[str], names: Sequence[str] = BASIC, places: Sequence[str] | None = None) -> Floats:
    """Return [molecules, names], with NaN where RDKit has no value. `places` says where each SMILES stands.

    >>> descriptors(["CCO", "OCC"], ["NumHDonors", "HeavyAtomCount"]).tolist()
    [[1.0, 3.0], [1.0, 3.0]]
    """
    known = _functions()
    functions = [known[name] for name in names]
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        molecules = [Chem.MolFromSmiles(text) if text else None for text in smiles]
        if bad := [row for row, molecule in enumerate(molecules) if molecule is None]:
            said = [f"{places[row] if places else f'smiles[{row}]'} {_fault(smiles[row])}" for row in bad[:MOST_NAMED]]
            raise ValueError("; ".join(said) + f"; and {len(bad) - MOST_NAMED:,} more" * (len(bad) > MOST_NAMED))
        return np.array([[function(molecule) for function in functions] for molecule in molecules], float)


def _fault(text: str) -> str:
    from rdkit import Chem

    if not text:
        return "is empty"
    rough = Chem.MolFromSmiles(text, sanitize=False)
    problems = [] if rough is None else Chem.DetectChemistryProblems(rough)
    return f"is {text[:60]!r}, which is no valid SMILES" + (f" ({problems[0].Message()})" if problems else "")


def _functions() -> dict[str, Callable[[Any], float]]:
    if importlib.util.find_spec("rdkit") is None:
        raise ValueError("descriptors from SMILES need RDKit, which is not installed: pip install rdkit")
    from rdkit.Chem import Descriptors

    return dict(Descriptors.descList)

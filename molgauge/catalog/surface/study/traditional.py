"""How far traditional tools are from the exact totals, and how much of that their radii explain."""

from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from molgauge.catalog.surface.study.other_radii import BONDI, NACCESS, PROTOR, with_radii
from molgauge.declare.needs import Package
from molgauge.implementations.surface import cpu
from molgauge.tools.surface.learning.corpus import Corpus
from molgauge.tools.surface.learning.examples import PROBE

EQUAL, OWN = "with Bondi's radii", "with its own radii"


class Tool(NamedTuple):
    module: str  # the peer's, and its adapter's
    radii: str  # the table that it uses by default
    options: dict[str, Any]  # its defaults


TOOLS = {
    "FreeSASA, 20 slices": Tool("freesasa", PROTOR, {"slices": 20}),
    "Biotite, 1,000 points": Tool("biotite", PROTOR, {"points": 1000}),
    "MDTraj, 960 points": Tool("mdtraj", BONDI, {"points": 960}),
}
NEEDS = [Package(tool.module) for tool in TOOLS.values()]


def differences(corpus: Corpus) -> pd.DataFrame:
    """Return the mean absolute difference of a total from the exact one with Bondi's radii, in percent."""
    labelled = {radii: [with_radii(example, radii) for example in corpus] for radii in (BONDI, PROTOR, NACCESS)}
    exact = np.array([example.areas.sum() for example in labelled[BONDI]])

    def row(areas: Any, own: str, **options: Any) -> tuple[str, float, float]:
        totals = {
            radii: [areas(e.xyz, e.radii, PROBE, **options).sum() for e in labelled[radii]] for radii in {BONDI, own}
        }
        equal, with_own = (100 * float(np.abs(totals[radii] / exact - 1).mean()) for radii in (BONDI, own))
        return own, equal, with_own

    rows = {}
    for (name, tool), need in zip(TOOLS.items(), NEEDS, strict=True):
        if not need.missing(None):
            peer = import_module(f"molgauge.implementations.surface.peers.{tool.module}")
            rows[name] = row(peer.areas, tool.radii, **tool.options)
    rows |= {f"exact kernel, {radii}": row(cpu.areas, radii) for radii in (PROTOR, NACCESS)}
    return pd.DataFrame.from_dict(rows, orient="index", columns=["own radii", EQUAL, OWN]).rename_axis("tool")

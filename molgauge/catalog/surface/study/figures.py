"""The paper's figures, drawn from this run."""

from typing import Any

import numpy as np

from molgauge.catalog.surface.study.errors import BIN
from molgauge.catalog.surface.study.experiment import Results
from molgauge.catalog.surface.study.names import ATOMS, KERNEL, NETWORK, RESIDUES, STAND_IN, of_networks
from molgauge.declare.exhibits import Figure, Panel, Series
from molgauge.reference.surface.descriptor import MOST_NEIGHBOURS

MOST_PROTEINS = 600  # drawn


def areas(results: Results) -> Figure:
    panels = [
        Panel(
            [Series("histogram", *bins)], "area, Å²", "share, %", title=kind if kind == "atoms" else f"{kind} residues"
        )
        for kind, bins in results["histograms"].items()
    ]
    return Figure("Exact areas", panels, "Of structures in the training groups.")


def neighbours(results: Results) -> Figure:
    series = [
        Series("line", np.arange(len(results["held"])), results["held"], "measured"),
        Series("dashed", [MOST_NEIGHBOURS] * 2, [0, 100], "the descriptor's limit"),
    ]
    return Figure("The area of atoms with few neighbours", [Panel(series, "most neighbours", "share of the area, %")])


@of_networks
def learning(results: Results) -> Figure:
    curve, history = results["learning-curve"], results["histories"][ATOMS]
    by_epoch = [Series("points", [row["epochs"] for row in history], [row["mae"] for row in history])]
    by_size = [
        Series("points", curve.atoms, curve.MAE, "measured"),
        Series("dashed", curve.atoms, curve["the paper's MAE"], "the paper's line"),
    ]
    panels = [Panel(by_epoch, "epochs", "MAE, Å²"), Panel(by_size, "training atoms", "MAE, Å²", x_log=True)]
    return Figure("Learning", panels, "On the validation groups. The learning curve's table gives each point's epochs.")


@of_networks
def atoms(results: Results) -> Figure:
    exact, predicted = results[ATOMS]["shown"]
    by_area = results[ATOMS]["by area"]
    ends = [0, exact.max()]
    series = [Series("points", exact, predicted, "atoms"), Series("dashed", ends, ends, "exact")]
    panels = [
        Panel(series, "exact area, Å²", "predicted, Å²"),
        Panel([Series("points", by_area.index, by_area)], "exact area, Å²", "MAE, Å²"),
    ]
    return Figure("Atoms of the test groups", panels, f"A random {len(exact)}; and the exposed, in bins of {BIN} Å².")


@of_networks
def totals(results: Results) -> Figure:
    def panel(name: str, items: str, title: str) -> Panel:
        rows: Any = results[name]["proteins"].head(MOST_PROTEINS)
        series = [Series("points", rows["items"], rows.percent.round(3))]
        return Panel(series, items, "error of the total, %", title=title, x_log=True)

    return Figure(
        "Proteins of the test groups", [panel(ATOMS, "atoms", "all atoms"), panel(RESIDUES, "residues", "Cα")]
    )


@of_networks
def speed(results: Results) -> Figure:
    seconds = results["seconds"].groupby("atoms").median()
    names = [name for name in (NETWORK, STAND_IN, KERNEL) if name in seconds]
    series = [Series("line", seconds.index, seconds[name], name) for name in names]
    return Figure(
        "Time against size", [Panel(series, "atoms", "CPU-seconds", x_log=True, y_log=True)], "On one thread."
    )


FIGURES = [areas, neighbours, learning, atoms, totals, speed]

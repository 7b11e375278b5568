"""The study's figures."""

import numpy as np

from molgauge.catalog.markov.study.experiment import Results
from molgauge.declare.exhibits import Figure, Panel, Series

SHOWN = "improved, stay", "improved, commonest", "clustered, stay", "last-displacement", "autoregressive"


def _panel(results: Results, table: str, y_label: str, title: str, prefix: str = "") -> Panel:
    rows = results[table].set_index("forecaster")
    steps = np.array([results["time steps"][group] for group in rows.columns])
    if len(steps) > 1 and np.isfinite(steps).all():
        lines = [Series("line", steps, rows.loc[prefix + name].to_numpy(), name) for name in SHOWN]
        return Panel(lines, "time step, fs", y_label, title=title, x_log=True)
    bars = [Series("bars", list(rows.columns), rows.loc[prefix + name].to_numpy(), name) for name in SHOWN]
    return Panel(bars, "", y_label, title=title)


def accuracy(results: Results) -> Figure:
    titles = {"guided": "Guided by each true frame", "blind": "Blind"}
    panels = [_panel(results, table, "steps right, %", title) for table, title in titles.items()]
    return Figure("Steps right in 80 forecasts", panels, "Only a blind forecast can stand in for a true frame.")


def savings(results: Results) -> Figure:
    panel = _panel(results, "saved", "forecasts that save a frame, %", "", prefix="blind ")
    return Figure("The most that a blind forecast could save", [panel], "Guided forecasts consult every true frame.")

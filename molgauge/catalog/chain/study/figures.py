"""The tutorial's six figures, and one that goes further."""

import math

import numpy as np
import pandas as pd

from molgauge.catalog.chain.study.experiment import LOG, RANGES, Results
from molgauge.declare.exhibits import Figure, Panel, Series
from molgauge.reference.arrays import Floats
from molgauge.reference.chain.freely_jointed import mean_r2, mean_rg2
from molgauge.tools.chain.tutorial import CHAINS, NETWORK_SEEDS, SHOWN, STEPS, TRAINING

FITTED = ("linear", "network", "scaling")
BINS = 40
LOSS_POINTS = 300
SEGMENTS = "segments, N"


def conformations(results: Results) -> Figure:
    panels = []
    for beads in results["tutorial"].samples.conformations:
        x, y, z = (beads - beads.mean(axis=0)).T
        r, rg = math.dist(beads[0], beads[-1]), math.sqrt(np.mean(x**2 + y**2 + z**2))
        panels.append(Panel([Series("path3d", x, y, z=z)], "x, nm", "y, nm", title=f"R = {r:.1f}, Rg = {rg:.1f} nm"))
    return Figure("Three conformations", panels, f"The first chains drawn at N = {SHOWN}, with b = 1 nm.")


def distributions(results: Results) -> Figure:
    samples = results["tutorial"].samples
    return Figure(
        "One chain length, many sizes",
        [
            _histogram(samples.shown_r, mean_r2(SHOWN), "end-to-end distance R, nm"),
            _histogram(samples.shown_rg, mean_rg2(SHOWN), "radius of gyration Rg, nm"),
        ],
        f"{CHAINS:,} chains of N = {SHOWN} and b = 1 nm.",
    )


def short_chains(results: Results) -> Figure:
    samples = results["tutorial"].samples
    n = np.unique(np.geomspace(1, samples.segments.max(), 80).round().astype(int))
    ratio = 6 * samples.rg2.mean / samples.segments
    series = [
        Series("line", n, [6 * mean_rg2(each) / each for each in n], "exact"),
        Series("points", samples.segments, ratio, "sampled"),
        Series("dashed", n[[0, -1]], [1, 1], "long-chain limit"),
    ]
    # The intervals get a panel of their own, since on the scale of the ratio they are no larger than the markers.
    exact = np.array([mean_rg2(each) for each in samples.segments])
    off, reach = 100 * (samples.rg2.mean / exact - 1), 100 * 1.96 * samples.rg2.error / exact
    residuals = [
        Series("dashed", n[[0, -1]], [0, 0], "exact"),
        Series("points", samples.segments, off, "sampled", low=off - reach, high=off + reach),
    ]
    return Figure(
        "Short chains and the long-chain limit",
        [
            Panel(series, SEGMENTS, "⟨Rg²⟩ / (N b² / 6)", x_log=True),
            Panel(residuals, SEGMENTS, "sampled ⟨Rg²⟩ less exact, %", x_log=True),
        ],
        "The exact ratio is (N + 2) / (N + 1). Bars are 95% intervals of the sampled means.",
    )


def training_loss(results: Results) -> Figure:
    # Medians of short stretches, since single steps would show Adam's spikes at random.
    steps = np.arange(1, STEPS + 1).reshape(LOSS_POINTS, -1).mean(axis=1)
    series = [
        Series("line", steps, np.median(losses.reshape(LOSS_POINTS, -1), axis=1), f"start {start}")
        for start, losses in zip(NETWORK_SEEDS, results["tutorial"].losses, strict=True)
    ]
    return Figure(
        "Training the network",
        [Panel(series, "step", "mean squared error", y_log=True)],
        f"The loss on the scaled training rows, from each start, as the median of every {STEPS // LOSS_POINTS} steps.",
    )


def extrapolation(results: Results) -> Figure:
    own = results["tutorial"]
    rows, shown = own.rows, own.rows.length == 1
    n, training = rows.segments[shown], shown & (rows.split == "training")
    singles = np.array([network.predictions["network"][shown] for network in results["networks"]])
    bands = {"network": {"low": singles.min(axis=0), "high": singles.max(axis=0)}}
    series = [
        *(Series("line", n, own.predictions[model][shown], model, **bands.get(model, {})) for model in FITTED),
        Series("dashed", n, rows.exact[shown], "analytic"),
        Series("points", rows.segments[training], rows.target[training], "training rows"),
    ]
    return Figure(
        "Predictions beyond the training range",
        [Panel(series, SEGMENTS, "root mean square R, nm")],
        f"For b = 1 nm. Training ends at N = {max(TRAINING)}. Intervals span the three networks that are averaged.",
    )


def errors_by_range(results: Results) -> Figure:
    by_range, names = results["errors by range"], ["in range", "longer"]
    series = []
    for model in FITTED:
        values = pd.DataFrame({name: by_range[name][model] for name in names})
        series.append(Series("bars", names, values.iloc[0], model, low=values.min(), high=values.max()))
    return Figure(
        "Error by model and range",
        [Panel(series, "", "mean error, %", y_log=True)],
        f"Bars are this run's seed; whiskers span all {len(values)} seeds. The analytic model has no error.",
    )


def errors_to_4096(results: Results) -> Figure:
    by_length = results["errors by length"]
    tested = by_length[by_length.index.isin([n for lengths in RANGES.values() for n in lengths], level="N")]
    series = []
    for model in *FITTED, LOG:
        spread = tested[model].groupby("N").agg(["median", "min", "max"])
        series.append(Series("line", spread.index, spread["median"], model, low=spread["min"], high=spread["max"]))
    return Figure(
        "Beyond the tutorial: error out to N = 4,096",
        [Panel(series, SEGMENTS, "mean error, %", x_log=True, y_log=True)],
        f"At each N left out of training, which ends at {max(TRAINING)}. Lines are medians of "
        f"{len(results['figures by seed'])} seeds, and intervals span them all.",
    )


def _histogram(values: Floats, mean_square: float, label: str) -> Panel:
    counts, edges = np.histogram(values, BINS)
    mark = Series("dashed", [math.sqrt(mean_square)] * 2, [0, counts.max()], "exact root mean square")
    return Panel([Series("histogram", edges, counts, "sampled"), mark], label, "chains")

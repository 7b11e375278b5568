"""The corpus, what it shows without a network, and how far this run is from the paper's."""

import time
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from molgauge.catalog.surface.study import published
from molgauge.catalog.surface.study.census import census
from molgauge.catalog.surface.study.names import ATOMS, RESIDUES, TORCH
from molgauge.catalog.surface.study.other_radii import BONDI, PROTOR, with_radii
from molgauge.catalog.surface.study.scales import SIZES
from molgauge.catalog.surface.study.traditional import differences
from molgauge.declare.needs import NotTestable
from molgauge.declare.run import Run
from molgauge.tools.surface.learning.corpus import Split, bundled_corpus, prepared
from molgauge.tools.surface.learning.paper.protocol import EPOCHS
from molgauge.tools.surface.learning.sampling import about, unrelated

Results = dict[str, Any]

HOW = (
    "--scale full needs protein structures: give --data a folder of PDB or mmCIF files, or a data folder with those in "
    "`proteins`. The authors' are SCOPe's domains of under 95% identity, from scope.berkeley.edu"
)
CENSUS_ATOMS = 4_000_000
NEAR = 0.9  # of the authors' data or epochs: enough to count as theirs
OF_NETWORKS = ("trainings", "errors", "learning-curve", "sum-loss", "unfolding", "timings")


def run_neural_sasa(scale: str, seed: int, data: Path | None, run: Run) -> Results:
    start, size = time.process_time(), SIZES[scale]
    split = bundled_corpus().split() if scale == "quick" else _split_of(data, run)
    corpus = pd.DataFrame.from_dict({name: side.size for name, side in split._asdict().items()}, orient="index")
    if (atoms := corpus.atoms.sum()) < NEAR * published.ATOMS:
        run.departs(f"the corpus has {atoms:,} atoms, against the authors' {published.ATOMS / 1e6:g} million")
    run.progress("the exact areas, and the traditional tools", 0.03)
    results: Results = {"corpus": corpus.rename_axis("side"), "skipped": len(split.train.skipped)}
    results |= run.step("census", partial(census, about(split.train, CENSUS_ATOMS)))
    united = (with_radii(example, PROTOR) for example in about(split.train, size.relabelled))
    areas = {BONDI: results["areas"], PROTOR: run.step("other radii", lambda: census(united)["areas"])}
    results["areas"] = pd.concat(areas, names=["radii", "of"])
    results["tools"] = run.step("tools", partial(differences, unrelated(split.train, size.proteins)))
    if TORCH.missing(data):
        return results | dict.fromkeys(OF_NETWORKS)

    from molgauge.catalog.surface.study.networks import study_networks
    from molgauge.catalog.surface.study.training import Trainer

    spent = run.step("time before training", lambda: time.process_time() - start)
    budget = size.budget and (run.budget or size.budget)
    results |= study_networks(Trainer(run, split, seed, budget, size.epochs, spent=spent), size)
    epochs = results["trainings"].epochs
    if min(epochs[ATOMS], epochs[RESIDUES]) < NEAR * EPOCHS:
        run.departs(
            f"the networks trained for {epochs[ATOMS]:.3g} epochs (atoms) and {epochs[RESIDUES]:.3g} (Cα), "
            f"against {EPOCHS}"
        )
    return results | _tables(results)


def _split_of(data: Path | None, run: Run) -> Split:
    if data is None:
        raise NotTestable(HOW)

    def progress(activity: str, done: float) -> None:
        run.progress(activity, 0.03 * done)

    folder = data / "proteins" if (data / "proteins").is_dir() else data
    try:
        return prepared(folder, run.folder("corpus"), progress=progress).split()
    except ValueError as error:
        raise NotTestable(f"The data cannot be used: {error}. {HOW}") from None


def _tables(results: Results) -> Results:
    seconds = results["seconds"].drop(columns="round").groupby("atoms").median()
    unfolded = {f"{degree:.0%}": _means(rows) for degree, rows in results["unfolded"].groupby("degree")}
    errors = {name: _means(results[name]["proteins"]) for name in (ATOMS, RESIDUES)}
    return {
        "errors": pd.DataFrame(errors).T[["MAE, Å²", "error of a total, %"]].rename_axis("network"),
        "unfolding": pd.DataFrame(unfolded).T.rename_axis("melted"),
        "timings": (1e6 * seconds.div(seconds.index, axis=0)).astype(object).where(seconds.notna(), None),
    }


def _means(proteins: pd.DataFrame) -> dict[str, float]:
    return {
        "mean area, Å²": proteins.exact.sum() / proteins["items"].sum(),
        "MAE, Å²": proteins.off.sum() / proteins["items"].sum(),
        "error of a total, %": proteins.percent.abs().mean(),
        "its bias, %": proteins.percent.mean(),
    }

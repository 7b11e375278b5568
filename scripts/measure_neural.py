"""Measure the figures in docs/neural.md.

python -m scripts.measure_neural speed                 beside the tuned kernels, and the memory for millions of atoms
python -m scripts.measure_neural files FILE...         the errors on each structure
python -m scripts.measure_neural unfolded CORPUS       on the test groups; CORPUS is `corpus` in a trained folder
python -m scripts.measure_neural tails CORPUS          on the validation groups, the largest errors
python -m scripts.measure_neural ablation CORPUS       on the validation groups, with the learned parts taken away
"""

import copy
import math
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from tabulate import tabulate

import molgauge
from molgauge.catalog.surface.sasa import sasa
from molgauge.formats.weights import SHIPPED
from molgauge.implementations.surface import cpu, neural
from molgauge.implementations.surface.cpu import points
from molgauge.tools.atoms import read_atoms
from molgauge.tools.surface.learning.corpus import Corpus
from molgauge.tools.surface.learning.examples import PROBE, Example
from molgauge.tools.surface.learning.neural import Neural
from molgauge.tools.surface.learning.scoring import score, scores_of
from molgauge.tools.surface.radii import bondi_radii
from molgauge.tools.surface.unfolding import unfolded
from scripts.contenders import at
from scripts.tiling import MILLION, tiled

# A process of its own, which has made one small call before the large one.
GROWTH = """
import pickle, sys, molgauge
from molgauge.engine.host import _peak, _reset_peak
areas, (small, large) = molgauge.get("sasa", sys.argv[1]), pickle.load(sys.stdin.buffer)
areas(*small)
before = _reset_peak()
areas(*large)
print(_peak() - before)
"""


def speed() -> None:
    inputs = sasa.workload_inputs()
    small, *_, large = inputs.values()
    contenders = "neural", "cpu", "cpu-points", at(sasa, "cpu-points", Neural().directions)
    record = molgauge.bench(sasa, *contenders, inputs=inputs | {"million": tiled(large, MILLION)}, progress=True)
    print(molgauge.summary(record), end="\n\n")
    for name in "neural", "cpu":
        for atoms in MILLION, 4 * MILLION:
            given = pickle.dumps((small, tiled(large, atoms)))
            peak = int(subprocess.check_output([sys.executable, "-c", GROWTH, name], input=given))
            print(f"{name}, {atoms:,} atoms: {peak / 1e6:.0f} MB, or {peak / atoms:.0f} bytes an atom")


def files(*paths: str) -> None:
    rows = []
    for path in paths:
        try:
            atoms = read_atoms(path)
            args = atoms.xyz, bondi_radii(atoms.elements), PROBE
            predicted, exact = neural.areas(*args), cpu.areas(*args)
        except ValueError as error:
            print(f"{path}: {error}", file=sys.stderr)
            continue
        errors = abs(predicted - exact)
        rows.append(
            [Path(path).name, len(exact), errors.mean(), errors.max(), 100 * (predicted.sum() / exact.sum() - 1)]
        )
    print(tabulate(rows, ["file", "atoms", "MAE (Å²)", "worst atom (Å²)", "total (%)"], floatfmt=".3f"))


def unfolded_chains(corpus: str) -> None:
    test = Corpus.open(Path(corpus)).split().test
    rows = {}
    for degree in 0, 0.5, 1:
        chains = (each.moved(unfolded(each, degree, seed)) for seed, each in enumerate(test))
        rows[f"degree {degree}"] = _scored(neural.areas, chains)
    _show(rows)


def tails(corpus: str) -> None:
    validation, shares = list(Corpus.open(Path(corpus)).split().validation), (0.99, 0.999, 0.9999, 1)
    rows = {}
    for name, areas in {"neural": neural.areas, "960 points": points.areas}.items():
        errors = np.concatenate([abs(areas(each.xyz, each.radii, PROBE) - each.areas) for each in validation])
        rows[name] = {f"{share:.2%}": np.quantile(errors, share) for share in shares}
    _show(rows)


def ablation(corpus: str) -> None:
    validation = list(Corpus.open(Path(corpus)).split().validation)
    model, trained = Neural.load(SHIPPED / "neural.npz")

    def narrowed(network: torch.nn.Module, factor: float) -> dict[str, float]:
        changed = copy.deepcopy(network)
        changed.log_widths.data += math.log(factor)
        return score(model, changed, validation)

    # An untrained network's edge is a straight ramp.
    ramps = [narrowed(model.network(), tenths / 10) for tenths in range(2, 7)]
    _show(
        {
            "as many even points, counted": _scored(partial(points.areas, points=model.directions), validation),
            "the first directions, a hard edge": narrowed(model.network(), 1e-6),
            "the first directions, the best straight ramp": min(ramps, key=model.badness),
            "the learned directions, a hard edge": narrowed(trained, 1e-6),
            "the whole model": narrowed(trained, 1),
        }
    )


def _scored(areas: Callable, examples: Iterable[Example]) -> dict[str, float]:
    return scores_of((areas(each.xyz, each.radii, PROBE), each.areas) for each in examples)


def _show(rows: dict[str, dict[str, float]]) -> None:
    print(tabulate([{"": name} | scores for name, scores in rows.items()], "keys", floatfmt=".3f"))


if __name__ == "__main__":
    tasks = {"speed": speed, "files": files, "unfolded": unfolded_chains, "tails": tails, "ablation": ablation}
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    tasks[sys.argv[1]](*sys.argv[2:])

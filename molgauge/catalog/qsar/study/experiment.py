"""The six parts of the study. One whose data or package is missing is left out, and the others still run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from molgauge.catalog.qsar.study import activities, nist, selwood, simulations
from molgauge.catalog.qsar.study.curves import CURVES
from molgauge.catalog.qsar.study.needs import NIST_LINEAR, NIST_NONLINEAR, RDKIT, SELWOOD, SKLEARN
from molgauge.declare.needs import Need, NotTestable
from molgauge.declare.run import Run
from molgauge.tools.qsar.run.compounds import last_column_explained

Results = dict[str, Any]


class Size(NamedTuple):
    tables: int  # simulated for each setting
    selections: int
    largest_subset: int
    hard_problems_only: bool
    evaluations: int  # for one search
    orders: int  # of the rows
    splits: int


SIZES = {"quick": Size(1000, 100, 4, True, 2500, 3, 5), "full": Size(10_000, 1000, 6, False, 10_000, 50, 30)}


def run_qsar(scale: str, seed: int, data: Path | None, run: Run) -> Results:
    size, results, folder = SIZES[scale], Results(lacking={}), data or Path()

    def part(name: str, done: float, compute: Callable[[np.random.Generator], Any], *needs: Need) -> None:
        run.progress(name, done)
        try:
            for reason in filter(None, (need.missing(data) for need in needs)):
                raise NotTestable(reason)
            results[name] = run.step(name, lambda: compute(np.random.default_rng([seed, *name.encode()])))
        except NotTestable as error:
            results[name], results["lacking"][name] = None, str(error)

    antimycins = partial(last_column_explained, folder / SELWOOD.path)
    linear = partial(nist.problems_in, folder / NIST_LINEAR.path)
    part("chance", 0, lambda rng: simulations.chance(rng, size.tables))
    part("chance-selected", 0.04, lambda rng: simulations.chance_after_selection(rng, size.selections))
    part("collinearity", 0.08, lambda rng: simulations.collinearity(rng, size.tables))
    part("selection", 0.1, lambda rng: selwood.selection(antimycins(), size.largest_subset), SELWOOD)
    part("remedies", 0.12, lambda rng: selwood.remedies(antimycins()), SELWOOD, SKLEARN)
    part("digits", 0.15, lambda rng: nist.digits(linear(), rng, size.orders), NIST_LINEAR)
    part("splits", 0.2, lambda rng: activities.scores(rng, size.splits), RDKIT, SKLEARN)
    part("trials", 0.3, lambda rng: _trials(folder / NIST_NONLINEAR.path, size, seed, run), NIST_NONLINEAR)
    for name, source, summary in (
        ("searches", "trials", nist.search_summary),
        ("activities", "splits", activities.summary),
    ):
        results[name] = None if results[source] is None else summary(results[source])
    return results


def table(results: Results, name: str) -> pd.DataFrame:
    if name in results["lacking"]:
        raise NotTestable(results["lacking"][name])
    return results[name]


def _trials(folder: Path, size: Size, seed: int, run: Run) -> pd.DataFrame:
    problems, rows = [each for each in nist.problems_in(folder) if each.name in CURVES], []
    if size.hard_problems_only:
        problems = [each for each in problems if each.difficulty == "Higher" and len(each.start) <= 3]
    if not problems:
        raise NotTestable(f"{folder} lacks the problems. To get them: {NIST_NONLINEAR.how}")
    for place, problem in enumerate(problems):
        run.progress(problem.name, 0.3 + 0.7 * place / len(problems))
        rows += run.step(problem.name, partial(nist.searched, problem, seed, size.evaluations))
    return pd.DataFrame(rows)

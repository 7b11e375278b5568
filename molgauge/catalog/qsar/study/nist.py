"""NIST's certified problems: which searches solve the nonlinear ones, and each program's digits on the linear."""

import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator

from molgauge.catalog.qsar.study.curves import CURVES
from molgauge.declare.loading import load
from molgauge.declare.needs import NotTestable
from molgauge.formats.strd import Problem, read_problem
from molgauge.reference.arrays import Floats
from molgauge.tools.qsar import searches

REACH = 3  # each parameter is sought between 0 and so many times its starting value
NEAR = 1e-4  # of the certified sum of squares
MOST_DIGITS = 15  # that NIST gives

SINGLE = "DFP", "Powell"
MULTIPLE = "DFP, orthogonal", "DFP, uniform", "Powell, orthogonal", "Powell, uniform"
GLOBAL = "genetic", "annealing"


def problems_in(folder: Path) -> list[Problem]:
    if not (paths := sorted(folder.glob("*.dat"))):
        raise NotTestable(f"There is no .dat file in {folder}")
    return list(map(read_problem, paths))


def objective_of(problem: Problem) -> Callable[[Floats], float]:
    curve, x = CURVES[problem.name], problem.x.T.squeeze().copy()
    y = np.log(problem.y) if problem.name == "Nelson" else problem.y

    def squares(parameters: Floats) -> float:
        left = y - curve(x, parameters)
        return float(left @ left)

    return squares


def searched(problem: Problem, seed: int, budget: int) -> list[dict[str, object]]:
    """Every search knows NIST's first start and nothing else. A start of a design has a fifth of the budget."""
    objective = objective_of(problem)
    bounds = np.sort(np.outer(problem.start, [0, REACH]), axis=1)
    local = dict(zip(SINGLE, (searches.dfp, searches.powell), strict=True))
    found = {name: descend(objective, problem.start, budget=budget) for name, descend in local.items()}
    for name in MULTIPLE:
        descent, design = name.split(", ")
        found[name] = searches.multistart(objective, bounds, local[descent], design, budget // 5)
    found |= {name: getattr(searches, name)(objective, bounds, seed, budget) for name in GLOBAL}
    # Lanczos1's residuals are rounding, and no search could match them to four digits.
    enough = objective(problem.certified) * (1 + NEAR) + 1e-15 * problem.y @ problem.y
    about = {
        "problem": problem.name,
        "in the box": bool(np.all(np.abs(problem.certified / problem.start / REACH - 0.5) <= 0.5)),
    }
    return [
        about | {"search": name, "solved": bool(each.value <= enough), "evaluations": each.evaluations}
        for name, each in found.items()
    ]


def search_summary(trials: pd.DataFrame) -> pd.DataFrame:
    rows = {
        name: {
            "solved": int(each.solved.sum()),
            "of": len(each),
            "median evaluations": int(each.evaluations.median()),
            "not solved": ", ".join(each.problem[~each.solved]),
        }
        for name, each in trials.groupby("search", sort=False)
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("search")


def digits(problems: list[Problem], rng: Generator, orders: int) -> pd.DataFrame:
    """Return the correct digits of the worst coefficient, in the worst of several orders of the rows."""
    from molgauge.catalog.qsar.linear.ols import ols

    programs = {
        each.name: (load(str(each.target), each.root), each.options) for each in ols.implementations if not each.missing
    }
    rows = {}
    for problem in filter(lambda each: each.intercept, problems):
        shuffles = [np.arange(len(problem.y)), *(rng.permutation(len(problem.y)) for _ in range(orders - 1))]
        with warnings.catch_warnings(action="ignore"):
            rows[problem.name] = {
                name: min(
                    _correct(fit(problem.design[order], problem.y[order], **options), problem) for order in shuffles
                )
                for name, (fit, options) in programs.items()
            }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("problem")


def _correct(fit: dict[str, Floats], problem: Problem) -> float:
    error = np.abs(np.append(fit["intercept"], fit["coef"]) / problem.certified - 1).max()
    return float(-np.log10(np.clip(np.nan_to_num(error, nan=1), 10.0**-MOST_DIGITS, 1))) + 0.0

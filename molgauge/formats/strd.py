"""NIST's Statistical Reference Datasets for linear and nonlinear regression."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Problem:
    name: str
    x: NDArray[np.float64]  # [n, predictors]
    y: NDArray[np.float64]
    certified: NDArray[np.float64]  # the parameters
    intercept: bool  # whether the first is a linear model's B0
    start: NDArray[np.float64]  # of a nonlinear problem: the further of its two
    difficulty: str  # Lower, Average or Higher

    @property
    def design(self) -> NDArray[np.float64]:
        """A linear problem's columns: its predictors, or the powers of its only one."""
        return self.x if self.x.shape[1] > 1 else self.x ** np.arange(1, len(self.certified) + 1 - self.intercept)


def read_problem(path: Path) -> Problem:
    text = path.read_text(encoding="latin-1")
    place, level = re.search(r"Data +\(lines +(\d+) to +(\d+)\)", text), re.search(r"(\w+) Level of Difficulty", text)
    linear = re.findall(r"^ +B(\d+) +(\S+) +\S+ *$", text, re.MULTILINE)
    nonlinear = re.findall(r"^ +b\d+ = +(\S+) +\S+ +(\S+) +\S+ *$", text, re.MULTILINE)
    if not (place and level and (linear or nonlinear)):
        raise ValueError(f"{path} is none of NIST's regression problems")
    data = np.loadtxt(text.splitlines()[int(place[1]) - 1 : int(place[2])])
    firsts, certified = np.array(linear or nonlinear, float).T
    start = firsts if nonlinear else np.empty(0)
    return Problem(path.stem, data[:, 1:], data[:, 0], certified, bool(linear and firsts[0] == 0), start, level[1])

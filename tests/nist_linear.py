"""NIST's certified linear regressions, from MOLGAUGE_DATA."""

import re
from typing import NamedTuple

import numpy as np

from tests.data import data_file

NAMES = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{k}" for k in range(1, 6))]


class Certified(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    intercept: bool
    estimates: np.ndarray  # the intercept first, if there is one
    errors: np.ndarray
    s: float
    r2: float
    f: float


def certified(name):
    lines = data_file(f"qsar/nist_linear/{name}.dat").read_text().splitlines()
    head, table = "\n".join(lines[:60]), np.loadtxt(lines[60:])
    powers, estimates, errors = np.array(re.findall(r"^ +B(\d+) +(\S+) +(\S+)", head, re.M), float).T
    x = table[:, 1:] if table.shape[1] > 2 else table[:, 1:] ** powers[powers > 0]
    patterns = r"Residual\s+Standard Deviation +(\S+)", r"R-Squared +(\S+)", r"^Regression .* (\S+) *$"
    statistics = (float(re.search(pattern, head, re.M)[1]) for pattern in patterns)
    return Certified(x, table[:, 0], powers[0] == 0, estimates, errors, *statistics)

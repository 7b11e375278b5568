"""Fit the numbers in reference/surface/residues.py, on every eighth training structure of a corpus.

Usage: python scripts/fit_residue_regression.py STRUCTURES PREPARED_FOLDER
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from molgauge.reference.surface.residues import regression, surroundings
from molgauge.tools.surface.learning.corpus import prepared

train = prepared(Path(sys.argv[1]), Path(sys.argv[2])).split().train
traces = [example.trace() for example in train.subset(range(0, len(train), 8))]
features = np.vstack([surroundings(trace.ca_xyz) for trace in traces])
_, types, areas = (np.concatenate(column) for column in zip(*traces, strict=True))
parts = [features.shape[1], features.shape[1] + 20]
start = np.r_[np.zeros(parts[0]), np.full(20, 150.0), np.zeros(20)]
ceiling = np.where(start > 0, 300, np.inf)  # Å²; or the types that are seldom exposed get absurd largest areas
fit = least_squares(
    lambda x: regression(features, types, *np.split(x, parts)) - areas,
    start,
    bounds=(-np.inf, ceiling),
    x_scale="jac",
    ftol=1e-6,
)
for name, values, digits in zip(("SLOPES", "LARGEST", "INTERCEPTS"), np.split(fit.x, parts), (4, 0, 2), strict=True):
    print(name, "=", values.round(digits).tolist())
print(f"Mean absolute error: {np.abs(fit.fun).mean():.1f} Å²")

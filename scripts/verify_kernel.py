"""Compare `cpu` with the reference on every atom of some structure files.

python -m scripts.verify_kernel FILE...
"""

import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import molgauge
from scripts.structures import read_input


def errors(path: str) -> np.ndarray:
    args = read_input(path)
    return np.abs(molgauge.get("sasa", "cpu")(*args, threads=1) - molgauge.get("sasa", "reference")(*args))


if __name__ == "__main__":
    paths = sys.argv[1:]
    with ProcessPoolExecutor() as pool:
        found = list(pool.map(errors, paths, chunksize=8))
    worst, path = max((each.max(), path) for each, path in zip(found, paths, strict=True))
    print(f"{len(paths):,} files, {sum(map(len, found)):,} atoms: the largest error is {worst:.2g} Å², in {path}")
    sys.exit(not all(np.all(each <= 1e-6) for each in found))

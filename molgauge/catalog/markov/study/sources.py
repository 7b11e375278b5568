"""The trajectories that the study scores: its own, or XYZ files."""

import math
import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from molgauge.declare.needs import NotTestable
from molgauge.reference.arrays import Floats
from molgauge.tools.markov import carbon_dioxide

TIME_STEPS = 0.02, 0.05, 0.1, 0.25, 0.5  # fs
STEPS, FEWEST_FRAMES = 300, 100
TIME = re.compile(r"\btime(?:_fs)?\s*=\s*(-?\d*\.?\d+(?:e[-+]?\d+)?)", re.IGNORECASE)


class Trajectory(NamedTuple):
    group: str  # its time step, or else its file's name
    time_step: float  # fs, or NaN
    frames: Floats  # [f, c]


def integrated(seed: int, runs: int) -> list[Trajectory]:
    """Return the same starts at each time step."""
    velocities = carbon_dioxide.thermal_velocities(np.random.default_rng(seed), runs)
    return [
        Trajectory(f"{step:g} fs", step, frames)
        for step in TIME_STEPS
        for frames in carbon_dioxide.trajectories(velocities, step, STEPS)
    ]


def files_in(data: Path | None) -> list[Path]:
    """Return the XYZ files in the data folder's `trajectories`, or else in the folder itself."""
    for folder in (data / "trajectories", data) if data else ():
        if found := sorted(path for path in folder.glob("[!.]*") if path.name.lower().endswith((".xyz", ".xyz.gz"))):
            return found
    return []


def read(path: Path, whole: bool) -> Trajectory:
    """Read a file's first 300 steps, as many as the paper's runs have, or all of them."""
    from molgauge.tools.markov.trajectory import coordinates  # it needs gemmi

    try:
        frames = (frame for batch in coordinates(path) if not isinstance(batch, str) for frame in batch)
        taken = np.array(list(islice(frames, None if whole else STEPS + 1)))
        if len(taken) < FEWEST_FRAMES:
            raise ValueError(f"the protocol needs {FEWEST_FRAMES} frames, and it has {len(taken)}")
        step = _time_step(path)
    except (ValueError, OSError) as error:
        raise NotTestable(f"{path.name} cannot be used: {error}. Mend it, or take it out of the folder.") from None
    return Trajectory(path.name if math.isnan(step) else f"{step:g} fs", step, taken)


def _time_step(path: Path) -> float:
    """Read it from `time=` or `time_fs=` in the first two frames' comments."""
    from molgauge.formats.structures.xyz import pieces
    from molgauge.formats.text import opened

    with opened(path) as stream:
        first, second = (TIME.search(piece.text.split("\n", 2)[1]) for piece in islice(pieces(stream), 2))
    step = float(f"{float(second[1]) - float(first[1]):.6g}") if first and second else math.nan
    return step if 0 < step < math.inf else math.nan

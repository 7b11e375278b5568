"""Time `cpu-points` beside the fastest peers, in each of their modes, on one thread.

python -m scripts.measure_points [FILE...]
"""

import sys
from pathlib import Path

import molgauge
from molgauge.catalog.surface.sasa import sasa
from scripts.contenders import at, lead, timings, zsasa_modes
from scripts.structures import read_input

if __name__ == "__main__":
    inputs = {Path(path).name.partition(".")[0]: read_input(path) for path in sys.argv[1:]} or None
    for points in (100, 960):
        contenders = at(sasa, "cpu-points", points), at(sasa, "rustsasa", points), *zsasa_modes(sasa, points)
        record = molgauge.bench(sasa, *contenders, inputs=inputs, progress=True)
        print(molgauge.summary(record), end="\n\n")
        print(*(lead(ours[0], peers[0]) for ours, peers in timings(record).values()), sep="\n", end="\n\n")

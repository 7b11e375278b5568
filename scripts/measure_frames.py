"""Time `sasa-frames` beside its peers on one thread, and then on one thread beside two.

python -m scripts.measure_frames
"""

from dataclasses import replace

import molgauge
from molgauge.catalog.surface.frames.method import sasa_frames
from scripts.contenders import lead, timings

if __name__ == "__main__":
    declared = {each.name: each for each in sasa_frames.implementations}
    mdtraj = replace(declared["mdtraj"], limits={"atom-frames": (0, 10_000)})  # larger inputs take it minutes
    record = molgauge.bench(sasa_frames, "cpu", "cpu-points", "zsasa", mdtraj, progress=True)
    print(molgauge.summary(record), end="\n\n")
    print(*(lead(row, peers[0]) for ours, peers in timings(record).values() for row in ours), sep="\n", end="\n\n")

    threaded = [replace(declared["cpu"], name=f"threads={count}", options={"threads": count}) for count in (1, 2)]
    print(molgauge.summary(molgauge.bench(sasa_frames, *threaded, threads=2, progress=True)))

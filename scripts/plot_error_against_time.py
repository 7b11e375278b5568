"""Write a report with our kernels and every peer at several accuracies, and say which of ours is ahead of each.

python -m scripts.plot_error_against_time FOLDER

The exit status is 1 if, on some input, none of ours is both faster than a peer and no less accurate.
"""

import sys
from dataclasses import replace
from pathlib import Path

import molgauge
from molgauge.catalog.surface.sasa import sasa
from scripts.contenders import at, lead, timings

SMALL = {"atoms": (0, 10_000)}  # for the slow peers, whose time for an atom does not fall with size

if __name__ == "__main__":
    (folder,) = sys.argv[1:]
    (exact_peer,) = (each for each in sasa.implementations if each.name == "voronota-lt")
    slow = exact_peer, at(sasa, "freesasa", 20), at(sasa, "mdtraj", 960), at(sasa, "biotite", 960)
    contenders = [
        "cpu",
        *(at(sasa, "cpu-points", points) for points in (32, 128, 1024)),
        *(at(sasa, "rustsasa", points) for points in (100, 960)),
        at(sasa, "zsasa", 20, "plain", filtered=False),
        *(at(sasa, "zsasa", points) for points in (100, 960)),
        *(replace(each, limits=SMALL) for each in slow),
    ]
    record = molgauge.bench(sasa, *contenders, progress=True)
    molgauge.write_report([record], Path(folder))
    unbeaten = 0
    for ours, peers in timings(record).values():
        for peer in peers:
            ahead = [
                row for row in ours if row["mean_error"] <= peer["mean_error"] and row["seconds"] < peer["seconds"]
            ]
            print(lead(ahead[0], peer) if ahead else f"{peer['input']}: none of ours is ahead of {peer['name']}")
            unbeaten += not ahead
    print(Path(folder, "index.html"))
    sys.exit(bool(unbeaten))

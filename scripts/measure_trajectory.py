"""Time and peak memory of `run` on 1,000 and on 10,000 frames of a protein in a periodic box."""

import sys
import tempfile
import time
from pathlib import Path

import MDAnalysis
import numpy as np
from tabulate import tabulate

from scripts.measure_memory import peaks
from tests.structures import cell, centres, pdb, pdb_lines, placed, protein

COUNTS = 1_000, 10_000
EDGE = 60.0  # Å
RUNS = ("xtc", "sasa --per residue"), ("dcd", "sasa --per residue"), ("pdb", "sasa --per residue"), ("xtc", "rg")


def write_frames(path: Path, count: int) -> None:
    """The protein drifts, and so is broken by the box in most frames."""
    atoms = protein()
    frames = ((centres(atoms) + 0.1 * frame) % EDGE for frame in range(count))
    if path.suffix == ".pdb":
        with path.open("w") as file:
            file.writelines(f"{cell(EDGE)}{pdb_lines(placed(atoms, xyz))}END\n" for xyz in frames)
        return
    universe = MDAnalysis.Universe.empty(len(atoms), trajectory=True)
    universe.dimensions = np.repeat([EDGE, 90], 3)
    with MDAnalysis.Writer(str(path), len(atoms)) as writer:
        for universe.atoms.positions in frames:
            writer.write(universe)


if __name__ == "__main__":
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        (structure := Path(folder, "protein.pdb")).write_text(pdb(protein()))
        for suffix, words in RUNS:
            for count in COUNTS:
                write_frames(frames := Path(folder, f"frames.{suffix}"), count)
                command = [sys.executable, "-m", "molgauge", "run", *words.split(), "--format", "csv", str(structure)]
                start = time.perf_counter()
                peak = peaks([*command, "--trajectory", str(frames)])[2]
                rows.append((words, suffix, count, time.perf_counter() - start, peak / 1e6))
    print(tabulate(rows, ["run", "format", "frames", "seconds", "MB"], floatfmt=".1f"))

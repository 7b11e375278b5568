"""Time whole programs, from a folder of structures to their areas, on all cores: python -m scripts.measure_files FOLDER

Needs the peers, and FreeSASA's program on PATH. That reads no gzip, so a plain copy is made. RustSASA's Python package
has no folder mode, so its function for one file runs in a pool of processes.
"""

import gzip
import os
import shlex
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from tabulate import tabulate

CORES = len(os.sched_getaffinity(0))
ROUNDS = 3
POINTS = 100, 960
RUSTSASA = """
import multiprocessing, pathlib, sys, rust_sasa_python
def total(path):
    return rust_sasa_python.SASACalculator(str(path)).with_n_points(int(sys.argv[1])).calculate_protein().total
with multiprocessing.Pool() as pool:
    print(pool.map(total, sorted(pathlib.Path(sys.argv[2]).iterdir()), 16))
"""


def commands(plain: Path, given: Path) -> dict[str, str]:
    python, folder = shlex.quote(sys.executable), shlex.quote(str(plain))
    zsasa = Path(find_spec("zsasa").origin).with_name("zsasa")  # the program itself, without Python's start
    ours = f"{python} -m molgauge run sasa --format csv"
    batch = f"{zsasa} batch --classifier=protor --precision=f32 --bitmask=filter --threads={CORES} --format=jsonl"
    rustsasa = f"RAYON_NUM_THREADS=1 {python} -c {shlex.quote(RUSTSASA)}"
    both = {"": folder, ", gzipped": shlex.quote(str(given))}
    return {
        **{f"molgauge, exact{form}": f"{ours} {files}" for form, files in both.items()},
        "FreeSASA, 20 slices": f"find {folder} -type f -print0 | xargs -0 -P {CORES} -n 50 freesasa --n-threads=1",
        **{
            f"zsasa, {n} points{form}": f"{batch} --n-points={n} {files}"
            for n in POINTS
            for form, files in both.items()
        },
        **{f"RustSASA, {n} points": f"{rustsasa} {n} {folder}" for n in POINTS},
    }


def seconds(command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, shell=True, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


if __name__ == "__main__":
    given = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as plain:
        for path in given.glob("*.gz"):
            Path(plain, path.stem).write_bytes(gzip.decompress(path.read_bytes()))
        programs = commands(Path(plain), given)
        times = {name: [seconds(command)] for name, command in programs.items()}
        for _ in range(ROUNDS - 1):
            for name in [name for name in programs if times[name][0] < 10]:
                times[name].append(seconds(programs[name]))
    ours = min(times["molgauge, exact"])
    rows = [(name, min(each), min(each) / ours) for name, each in times.items()]
    print(tabulate(rows, ["program", "seconds", "over ours"], floatfmt=".2f"))

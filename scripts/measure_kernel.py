"""Measure the figures in docs/performance.md: `cpu` beside its peers, on two threads, and on a million atoms.

python -m scripts.measure_kernel FILE...
"""

import pickle
import subprocess
import sys
from pathlib import Path

import molgauge
from scripts.structures import read_input
from scripts.tiling import MILLION, tiled

# A process of its own, so that the peak is that of Python, numba, the input and one call.
WHOLE_PROCESS = """
import pickle, re, sys
from molgauge.implementations.surface.cpu import areas
areas(*pickle.load(sys.stdin.buffer))
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024)
"""


if __name__ == "__main__":
    inputs = {Path(path).name.partition(".")[0]: read_input(path) for path in sys.argv[1:]}
    peers = molgauge.bench("sasa", "cpu", "voronota-lt", "zsasa", "rustsasa", inputs=inputs, progress=True)
    print(molgauge.summary(peers), end="\n\n")

    inputs["million"] = tiled(max(inputs.values(), key=lambda args: len(args[0])), MILLION)
    target = "molgauge.implementations.surface.cpu:areas"
    threaded = [molgauge.Implementation(f"threads={count}", target, options={"threads": count}) for count in (1, 2)]
    print(molgauge.summary(molgauge.bench("sasa", *threaded, inputs=inputs, threads=2, alone=True, progress=True)))

    peak = subprocess.check_output([sys.executable, "-c", WHOLE_PROCESS], input=pickle.dumps(inputs["million"]))
    print(f"\nA whole process that computes {MILLION:,} atoms peaks at {int(peak) / 1e6:.0f} MB.")

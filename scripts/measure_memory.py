"""Peak memory of a sweep, on 250 and on 2,500 of a folder's files.

python -m scripts.measure_memory FOLDER run sasa --per atom --format csv
python -m scripts.measure_memory FOLDER check rg cpu --input-only --input
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

COUNTS = 250, 2500
POLL_SECONDS = 0.1


def peaks(command: list[str]) -> tuple[int, int, int]:
    """Return the most resident bytes of the command, of its largest worker, and of all its processes together."""
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    own = worker = together = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            first, *rest = (each.memory_info().rss for each in (process, *process.children(recursive=True)))
            own, worker, together = max(own, first), max([worker, *rest]), max(together, first + sum(rest))
        time.sleep(POLL_SECONDS)
    if process.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} ended with status {process.returncode}")
    return own, worker, together


if __name__ == "__main__":
    folder, *words = sys.argv[1:]
    by_size = sorted(Path(folder).absolute().glob("*.gz"), key=lambda file: file.stat().st_size)
    for count in COUNTS:
        with tempfile.TemporaryDirectory() as links:
            # Both sets span the same sizes, since the largest file sets a worker's peak.
            for number, rank in enumerate(np.linspace(0, len(by_size) - 1, count).round().astype(int)):
                Path(links, f"{by_size[rank].name[:4]}-{number}-{by_size[rank].name}").symlink_to(by_size[rank])
            own, worker, together = (size / 1e6 for size in peaks([sys.executable, "-m", "molgauge", *words, links]))
        print(f"{count:5,} files: the command {own:.0f} MB, its largest worker {worker:.0f} MB, all {together:.0f} MB")

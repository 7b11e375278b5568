"""Time the tuned descriptor against its reference on bundled proteins, in turns, by processor time on one thread.

python -m scripts.measure_descriptor
"""

import time

import numpy as np

from molgauge.formats.proteins import bundled_proteins
from molgauge.implementations.surface.cpu import descriptor as tuned
from molgauge.reference.surface import descriptor as plain
from molgauge.tools.surface.radii import bondi_radii

if __name__ == "__main__":
    tuned.descriptors([[0, 0, 0]], [1.7], 1.4)  # compiling is not timed
    plain_seconds = tuned_seconds = worst = atoms = 0.0
    for protein in bundled_proteins():
        args = protein.xyz, bondi_radii(protein.elements), 1.4
        start = time.process_time()
        expected = plain.descriptors(*args)
        middle = time.process_time()
        found = tuned.descriptors(*args, threads=1)
        tuned_seconds += time.process_time() - middle
        plain_seconds += middle - start
        worst, atoms = max(worst, np.abs(found - expected).max()), atoms + len(protein.xyz)
    print(
        f"{atoms:,.0f} atoms: reference {1e6 * plain_seconds / atoms:.0f} µs, cpu {1e6 * tuned_seconds / atoms:.2f} µs"
    )
    print(f"{plain_seconds / tuned_seconds:.0f} times as fast; the largest difference is {worst:.1e}")

"""The learned model on a real GPU. `scripts/measure_gpu.py` runs this file."""

import numpy as np
import pytest

from molgauge.catalog.surface.molecules import assembly
from molgauge.formats.proteins import bundled_proteins

torch = pytest.importorskip("torch")

from molgauge.implementations.surface import neural  # noqa: E402


@pytest.mark.parametrize("atoms", [0, 609, 40_000])
def test_the_gpu_agrees_with_the_cpu_and_leaves_the_result_where_the_coordinates_are(atoms):
    xyz, radii = assembly(bundled_proteins(), atoms)
    expected = neural.areas(xyz, radii, 1.4)
    np.testing.assert_allclose(neural.cuda_areas(xyz, radii, 1.4), expected, atol=0.02)
    there = neural.cuda_areas(torch.tensor(xyz, device="cuda"), radii, 1.4)
    assert there.is_cuda
    np.testing.assert_allclose(there.cpu(), expected, atol=0.02)

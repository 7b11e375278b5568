"""The public functions.

Each takes NumPy arrays, or arrays that are on the GPU already, which are read where they lie. If the coordinates are on
the GPU, the result stays there, as a numba device array. A call first waits for all earlier work on the GPU, so its
input may come from any stream, and it returns only when its result is complete.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numba import cuda
from numpy.typing import ArrayLike

from molgauge.implementations.surface.cpu import Derivatives
from molgauge.implementations.surface.cuda.arcs import Outputs
from molgauge.implementations.surface.cuda.batches import measure_all, sample_all
from molgauge.implementations.surface.cuda.grid import Grid, build_grid
from molgauge.implementations.surface.cuda.launching import Array, require_gpu, scratch, sent
from molgauge.implementations.surface.cuda.points import Patches, patches_of
from molgauge.implementations.surface.cuda.spheres import is_on_device, on_host, pack, starts_of, viewed
from molgauge.reference.surface.arguments import LARGEST_LENGTH, validated, validated_frames, validated_weights

SLAB = 2**24  # atoms: a trajectory on the host is sent in parts of this size, so it may be larger than the GPU

Fill = Callable[[Grid, Array], None]  # writes each atom's area


def areas(xyz: Any, radii: Any, probe: float, sizes: ArrayLike | None = None) -> Any:
    """Return each atom's exact area in Å², for centres `xyz[n, 3]`, `radii[n]` and a probe radius in Å.

    With `sizes`, the atoms are those of several molecules of these sizes, one after another, and each is measured as if
    it were alone.
    """
    return _of_molecules(_exact, xyz, radii, probe, sizes)


def point_areas(xyz: Any, radii: Any, probe: float, points: int = 960, sizes: ArrayLike | None = None) -> Any:
    """Do what `areas` does, from `points` on each atom."""
    return _of_molecules(partial(_sampled, patches_of(points)), xyz, radii, probe, sizes)


def frame_areas(frames: Any, radii: Any, probe: float) -> Any:
    """Return the exact areas [f, n] of a trajectory `frames[f, n, 3]`."""
    return _of_frames(_exact, frames, radii, probe)


def frame_point_areas(frames: Any, radii: Any, probe: float, points: int = 960) -> Any:
    """Do what `frame_areas` does, from `points` on each atom."""
    return _of_frames(partial(_sampled, patches_of(points)), frames, radii, probe)


def derivatives(xyz: Any, radii: Any, probe: float, weights: Any, sizes: ArrayLike | None = None) -> Derivatives:
    """Return what `areas` does, and from the same pass the derivatives of Σ wᵢAᵢ for `weights[n]`."""
    found, stays = _derivatives(xyz, radii, probe, weights, sizes), is_on_device(xyz)
    return found if stays else Derivatives(*map(on_host, found))


def gradient(xyz: Any, radii: Any, probe: float, weights: Any, sizes: ArrayLike | None = None) -> Any:
    """Return the gradient [n, 3] of Σ wᵢAᵢ by the centres."""
    by_xyz = _derivatives(xyz, radii, probe, weights, sizes).by_xyz
    return by_xyz if is_on_device(xyz) else on_host(by_xyz)


def _of_molecules(fill: Fill, xyz: Any, radii: Any, probe: float, sizes: ArrayLike | None) -> Any:
    xyz, radii = _arrays(xyz=xyz, radii=radii)
    built = _grid(validated, xyz, radii, probe, sizes=sizes)
    result = cuda.device_array(len(radii))
    if built:
        fill(built[0], result)
    return result if is_on_device(xyz) else on_host(result)


def _of_frames(fill: Fill, frames: Any, radii: Any, probe: float) -> Any:
    frames, radii = _arrays(frames=frames, radii=radii)
    if not is_on_device(frames) and frames.size > 3 * SLAB:
        validated_frames(frames, on_host(radii), probe)  # so that an error counts frames from the very first
        result, step = np.empty(frames.shape[:2]), max(SLAB // len(radii), 1)
        for first in range(0, len(frames), step):
            result[first : first + step] = _of_slab(fill, frames[first : first + step], radii, probe)
        return result
    return _of_slab(fill, frames, radii, probe)


def _of_slab(fill: Fill, frames: Array, radii: Array, probe: float) -> Any:
    built = _grid(validated_frames, frames, radii, probe, ndim=3)
    result = cuda.device_array(tuple(frames.shape)[:2])
    if built:
        fill(built[0], result.reshape(result.size))
    return result if is_on_device(frames) else on_host(result)


def _derivatives(xyz: Any, radii: Any, probe: float, weights: Any, sizes: ArrayLike | None) -> Derivatives:
    xyz, radii, weights = _arrays(xyz=xyz, radii=radii, weights=weights)
    built = _grid(validated, xyz, radii, probe, weights, sizes)
    found = Derivatives(
        cuda.device_array(len(radii)), cuda.device_array((len(radii), 3)), cuda.device_array(len(radii))
    )
    if built:
        measure_all(built[0], Outputs(found.areas, True, built[1], found.by_xyz, found.by_radii))
    return found


def _arrays(**given: Any) -> list[Array]:
    require_gpu()
    arrays = [viewed(name, array) for name, array in given.items()]
    cuda.synchronize()
    return arrays


def _grid(
    validate: Callable[..., Any],
    xyz: Array,
    radii: Array,
    probe: float,
    weights: Array | None = None,
    sizes: ArrayLike | None = None,
    ndim: int = 2,
) -> tuple[Grid, Array] | None:
    """Return the grid and the packed weights, or None if there are no atoms.

    The GPU only finds out whether the input is valid. If it is not, the host's check gives the cause.
    """

    def check_on_host() -> None:
        validate(on_host(xyz), on_host(radii), probe)
        if weights is not None:
            validated_weights(on_host(weights), len(radii))

    shape = tuple(xyz.shape)
    fits = len(shape) == ndim and shape[-1] == 3 and tuple(radii.shape) == shape[-2:-1]
    if not (fits and xyz.size and 0 <= probe <= LARGEST_LENGTH and (weights is None or weights.shape == radii.shape)):
        check_on_host()
    atoms = xyz.size // 3
    starts = np.arange(0, atoms, max(len(radii), 1)) if sizes is None else starts_of(sizes, atoms)
    if not atoms:
        return None
    spheres, packed_weights = pack(xyz, radii, float(probe), weights, starts, check_on_host)
    return build_grid(spheres), packed_weights


def _exact(grid: Grid, result: Array) -> None:
    row, rows = scratch("no row", (1,), np.float64), scratch("no rows", (1, 3), np.float64)
    measure_all(grid, Outputs(result, False, row, rows, row))


def _sampled(patches: Patches, grid: Grid, result: Array) -> None:
    there = sent("points", patches.points), sent("members", patches.members), sent("cones", patches.cones)
    sample_all(grid, Patches(*there, patches.total), result)

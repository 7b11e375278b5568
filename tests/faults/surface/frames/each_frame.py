"""Faults of `sasa`, made in each frame: constants, geometry, the number of atoms, samples, and how a call ends."""

from types import SimpleNamespace

from tests.faults.surface import constants, geometry, precision, process, sampling, size
from tests.sound.surface.frames.bases import stacked
from tests.subjects import on

FLAWED = (
    constants.water_probe_exact,
    constants.zero_probe_means_default_points100,
    constants.cutoff_12_exact,
    constants.nearest_neighbours_256_exact,
    constants.largest_radius_exact,
    constants.smallest_radius_exact,
    constants.uint8_neighbour_count_points960,
    constants.int16_atom_index_exact,
    constants.grid_wraps_64_exact,
    geometry.grazing_ignored_0p0001_exact,
    geometry.grazing_ignored_0p05_points960,
    geometry.tangent_halved_exact,
    geometry.engulfed_exposed_exact,
    geometry.twins_doubled_exact,
    geometry.near_twins_merged_exact,
    geometry.lone_skipped_points100,
    geometry.collinear_counted_twice_exact,
    geometry.crowded_assumed_buried_exact,
    geometry.sparse_grid_too_big_exact,
    geometry.expanded_distances_cells,
    size.tail_unwritten_8_exact,
    size.full_block_loses_last_exact,
    size.chunks_apart_4096_exact,
    size.large_with_fewer_points_points960,
    size.large_with_water_probe_exact,
    precision.float32_inside,
    precision.short_pi_3p1415927_exact,
    precision.biased_0p997_points960,
    precision.biased_0p997_slices20_float32,
    sampling.too_few_two_thirds_points960,
    sampling.too_few_half_slices20,
    sampling.uneven_random_points100,
    sampling.noisier_than_claimed,
    sampling.trained_in_one_place,
    process.killed_without_contacts_exact,
    process.nan_when_buried_exact,
)


@on(*(SimpleNamespace(name=each.__name__, claim=each.subject.claim, flawed=each) for each in FLAWED))
def in_each(base, frames, radii, probe):
    """Calls a faulty implementation of `sasa` on each frame."""
    return stacked((base.flawed(xyz, radii, probe) for xyz in frames), frames)

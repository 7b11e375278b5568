"""Trajectories: those that are about frames, and every input of `sasa` as a frame among others."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from molgauge.catalog.space import directions, grid_sites, reach, turned
from molgauge.catalog.surface import degenerate, ordinary, transforms
from molgauge.catalog.surface.frames.trajectories import of_one_frame, parted, swaying, trajectory
from molgauge.catalog.surface.molecules import centred, radii_of, spheres
from molgauge.catalog.surface.ordinary import cluster, fragment, grown_cluster, heavy_atoms, water
from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Domain, InputKind, Tag, input_kind, invalid, with_last
from molgauge.formats.proteins import bundled_proteins

SMALL_CHAINS = 6  # of the bundled ones
PERIOD = 13  # different frames in a long trajectory: no likely size of block is a multiple of it


def among_frames(kind: InputKind) -> InputKind:
    """Put each input of `sasa` after a frame in which no atoms touch, and every other one before that frame too."""

    def draw(rng: Generator, domain: Domain) -> Iterator[Args]:
        for number, (xyz, radii, probe) in enumerate(kind.draw(rng, of_one_frame(domain))):
            yield trajectory(domain, [xyz] * (number % 2) + [parted(rng, radii, probe), xyz], radii, probe)

    return InputKind(kind.name, draw, kind.tags & ~Tag.RACY)


def _cycled(frames: np.ndarray, count: int) -> np.ndarray:
    """Repeat a few frames, which costs the reference nothing."""
    return frames[np.arange(count) % len(frames)]


@input_kind("unrelated frames", Tag.TYPICAL)
def unrelated(rng: Generator, domain: Domain) -> Iterator[Args]:
    # Where two axes have one length, mistaking one for the other raises no error.
    for count, atoms in (3, 8), (5, 5), (3, 3), (1, 12), (2, 3), (6, 1):
        _, radii, probe = cluster(rng, of_one_frame(domain), rng.uniform(1.2, 2.1, atoms), rng.uniform(0.8, 2.0))
        yield trajectory(domain, (grown_cluster(rng, radii, probe) for _ in range(count)), radii, probe)


@input_kind("swaying fragment", Tag.TYPICAL)
def swaying_fragment(rng: Generator, domain: Domain) -> Iterator[Args]:
    xyz, radii, probe = fragment(rng, of_one_frame(domain), int(rng.integers(30, 50)))
    yield trajectory(domain, swaying(rng, xyz, 5), radii, probe)


@input_kind("swaying protein", Tag.TYPICAL | Tag.REALISTIC)
def swaying_protein(rng: Generator, domain: Domain) -> Iterator[Args]:
    chain = bundled_proteins()[rng.integers(SMALL_CHAINS)]
    xyz, radii, probe = spheres(of_one_frame(domain), turned(rng, centred(chain)), radii_of(chain))
    yield trajectory(domain, [xyz, *swaying(rng, xyz, 1), xyz], radii, probe)


@input_kind("pairs that close and part", Tag.EDGE)
def closing_pairs(rng: Generator, domain: Domain) -> Iterator[Args]:
    """Both atoms of a pair move, a little in each frame: the worst case for a list of neighbours that is kept."""
    for step, pairs in (0.2, 12), (0.02, 4):
        radii, probe = heavy_atoms(rng, domain, 2 * pairs), water(domain)
        touching, travel = radii.reshape(2, -1).sum(axis=0) + 2 * probe, 2 * step * np.r_[:12, 12:6:-1]
        halves = (touching + travel.max() * (np.arange(pairs) + rng.uniform(0.3, 0.7)) / pairs - travel[:, None]) / 2
        offsets, sites = halves[:, :, None] * directions(rng, pairs), grid_sites(pairs, 3 * touching.max() + 5)
        yield trajectory(domain, np.concatenate([sites + offsets, sites - offsets], axis=1), radii, probe)


@input_kind("nearly repeated frames", Tag.EDGE)
def nearly_repeated(rng: Generator, domain: Domain) -> Iterator[Args]:
    within = of_one_frame(domain)
    xyz, radii, probe = fragment(rng, within, 16)
    others = [args[0] for _, args in transforms.variations(rng, within, xyz, radii, probe)]
    yield trajectory(domain, (frame for other in others for frame in (xyz, other)), radii, probe)


@input_kind("frames far apart", Tag.EDGE)
def far_apart(rng: Generator, domain: Domain) -> Iterator[Args]:
    within = of_one_frame(domain)
    for shares in (0, 0.003, 0), (0, 0.5, -0.5):
        xyz, radii, probe = fragment(rng, within, 12)
        places = np.outer(shares, reach(within) * rng.uniform(0.8, 1, 3))
        yield trajectory(domain, (turned(rng, xyz) + place for place in places), radii, probe)


@input_kind("whole and broken blocks of frames", Tag.EDGE)
def frame_counts(rng: Generator, domain: Domain) -> Iterator[Args]:
    _, radii, probe = cluster(rng, of_one_frame(domain), heavy_atoms(rng, domain, 5), rng.uniform(1.6, 2.2))
    frames, _, _ = trajectory(domain, (grown_cluster(rng, radii, probe) for _ in range(PERIOD)), radii, probe)
    for count in (4, 71, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 100, 101, 127, 128, 129, 256, 257, 1025):
        yield _cycled(frames, count), radii, probe


@input_kind("long trajectory", Tag.COSTLY | Tag.RACY | Tag.LARGE)
def long_trajectory(rng: Generator, domain: Domain) -> Iterator[Args]:
    xyz, radii, probe = fragment(rng, of_one_frame(domain), 70)
    frames, _, _ = trajectory(domain, swaying(rng, xyz, PERIOD), radii, probe)
    yield _cycled(frames, 2 * int(rng.integers(36, 44)) + 1), radii, probe


@input_kind("more areas than 16 bits can count", Tag.STRETCH)
def many_areas(rng: Generator, domain: Domain) -> Iterator[Args]:
    xyz, radii, probe = fragment(rng, of_one_frame(domain), 101)
    frames, _, _ = trajectory(domain, swaying(rng, xyz, 3), radii, probe)
    yield _cycled(frames, int(rng.integers(660, 700))), radii, probe


@input_kind(ordinary.huge.name, Tag.STRETCH)
def many_atoms(rng: Generator, domain: Domain) -> Iterator[Args]:
    *_, (xyz, radii, probe) = ordinary.huge.draw(rng, of_one_frame(domain))
    yield trajectory(domain, [xyz, xyz], radii, probe)


@input_kind("no frames", Tag.DEGENERATE)
def no_frames(rng: Generator, domain: Domain) -> Iterator[Args]:
    for atoms in (4, 0):
        yield np.empty((0, atoms, 3)), heavy_atoms(rng, domain, atoms), water(domain)


_EDGE = [kind for kind in ordinary.SMALL if kind.tags & Tag.EDGE]
INPUTS = (
    unrelated,
    swaying_fragment,
    closing_pairs,
    nearly_repeated,
    far_apart,
    frame_counts,
    *map(among_frames, _EDGE),
    no_frames,
    *map(among_frames, degenerate.DEGENERATE),
    swaying_protein,
    long_trajectory,
    *(among_frames(kind) for kind in ordinary.LARGE if kind is not ordinary.huge),
    many_areas,
    many_atoms,
    invalid("a NaN in the last frame", unrelated, lambda frames, *rest: (with_last(frames, np.nan), *rest)),
    invalid("a NaN radius", unrelated, lambda frames, radii, probe: (frames, with_last(radii, np.nan), probe)),
    invalid("a negative radius", unrelated, lambda frames, radii, probe: (frames, with_last(radii, -1.0), probe)),
    invalid("a negative probe", unrelated, lambda frames, radii, probe: (frames, radii, -0.5)),
    invalid("unequal lengths", unrelated, lambda frames, radii, probe: (frames[:, :-1], radii, probe)),
)

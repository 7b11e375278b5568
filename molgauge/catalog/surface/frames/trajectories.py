"""Pieces from which trajectories are built."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from molgauge.catalog.space import directions, grid_sites, placed, turned
from molgauge.catalog.surface.molecules import WATER, assembly
from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Domain
from molgauge.formats.proteins import bundled_proteins
from molgauge.reference.arrays import Floats

WAVES, WAVELENGTH, SWAY, JITTER = 8, 40.0, 0.35, 0.04  # lengths in Å


def of_one_frame(domain: Domain) -> Domain:
    """Return the same limits, under the names that `sasa` gives them."""
    names = {"frames": "xyz", "atom-frames": "atoms"}
    return replace(domain, limits={names.get(name, name): bounds for name, bounds in domain.limits.items()})


def trajectory(domain: Domain, frames: Iterable[Floats], radii: Floats, probe: float) -> Args:
    """Return an input, each frame moved where the implementation's limits ask for it."""
    within = of_one_frame(domain)
    return np.array([placed(within, xyz) for xyz in frames]), radii, probe


def swaying(rng: Generator, xyz: Floats, count: int) -> Floats:
    """Return frames in which a molecule bends in long waves, which keep its bonds near their lengths, and jitters."""
    shapes = np.sin(xyz @ directions(rng, WAVES).T * (2 * np.pi / WAVELENGTH) + rng.uniform(0, 2 * np.pi, WAVES))
    swings = np.sin(np.outer(np.arange(count), rng.uniform(0.1, 0.9, WAVES)) + rng.uniform(0, 2 * np.pi, WAVES))
    bends = shapes @ (SWAY * swings[:, :, None] * directions(rng, WAVES))
    return xyz + bends + rng.normal(0, JITTER, bends.shape)


def parted(rng: Generator, radii: Floats, probe: float) -> Floats:
    """Return a frame in which no atoms touch, which costs the reference nothing."""
    widest = radii.max(initial=0.0) + probe or 1.0
    return (grid_sites(len(radii), 2.3) + rng.uniform(-0.1, 0.1, (len(radii), 3))) * widest


def protein_trajectory(count: int, atoms: int) -> Args:
    """Return frames of the bundled chains, swaying and tumbling: the same on every run."""
    rng, (xyz, radii) = np.random.default_rng(0), assembly(bundled_proteins(), atoms)
    return np.array([turned(rng, frame) for frame in swaying(rng, xyz, count)]), radii, WATER

"""Faults of less accuracy than is claimed."""

import numpy as np

from tests.sound.surface.gradient.bases import EXACT, TEXTBOOK_32
from tests.subjects import on, subject


@subject()
def float32_inside(xyz, radii, probe, weights):
    """Finds its arcs in single precision, and claims to be exact."""
    return TEXTBOOK_32(xyz, radii, probe, weights)


@on(EXACT)
def float32_coordinates(base, xyz, radii, probe, weights):
    """Stores the coordinates in single precision."""
    return base(xyz.astype(np.float32), radii, probe, weights)


@on(EXACT)
def float32_result(base, xyz, radii, probe, weights):
    """Returns single precision."""
    return base(xyz, radii, probe, weights).astype(np.float32)


@subject(float32=True)
def float16_weights(xyz, radii, probe, weights):
    """Keeps 11 bits of each weight, and claims single precision."""
    mantissas, exponents = np.frexp(weights)
    return EXACT(xyz, radii, probe, np.ldexp(mantissas.astype(np.float16).astype(float), exponents))


@on(EXACT, pi=3.141593)
@on(TEXTBOOK_32, pi=3.14)
def short_pi(base, xyz, radii, probe, weights, pi):
    """Takes π as {pi}."""
    return base(xyz, radii, probe, weights) * pi / np.pi


@on(EXACT)
def padded_radii(base, xyz, radii, probe, weights):
    """Adds 1e-6 Å to every radius, to keep clear of kinks."""
    return base(xyz, radii + 1e-6, probe, weights)


@on(EXACT)
def one_sided_differences(base, xyz, radii, probe, weights):
    """Gives the slope half a step of 1e-6 Å ahead for every other atom, as a forward difference would."""
    return base(xyz + 5e-7 * (np.arange(len(xyz)) % 2)[:, None], radii, probe, weights)


@subject(tolerance=0.02)
def on_a_coarse_grid(xyz, radii, probe, weights):
    """Rounds each component to a half, and claims the error of a grid eight times as fine."""
    return np.round(2 * EXACT(xyz, radii, probe, weights)) / 2

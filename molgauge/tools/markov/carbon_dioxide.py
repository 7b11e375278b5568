"""Classical trajectories of one CO₂ molecule, in a valence force field:

    V = ½ k (δ₁² + δ₂²) + k′ δ₁ δ₂ + h (1 + cos θ)

δ is a bond's stretch, and θ the angle at carbon. The constants follow from the wavenumbers, since the normal modes have
ω² = (k + k′) / m(O) for the symmetric stretch, (k − k′) μ for the antisymmetric, and 2 h μ / r² for the bend, where
μ = 1 / m(O) + 2 / m(C). Units are Å, fs and u.
"""

import numpy as np
from numpy.random import Generator
from scipy import constants

from molgauge.reference.arrays import Floats

BOND = 1.162
WAVENUMBERS = 667.0, 1333.0, 2349.0  # cm⁻¹: the bend, and the symmetric and antisymmetric stretches
CARBON, OXYGEN = 12.0, 15.99491462
KELVIN = 300.0

MASSES = np.array([[CARBON], [OXYGEN], [OXYGEN]])
AT_REST = np.array([[0, 0, 0], [0, 0, BOND], [0, 0, -BOND]])
KT = constants.k * KELVIN / (constants.atomic_mass * 1e10)  # 1 Å/fs is 1e5 m/s

_BEND, _SYMMETRIC, _ANTISYMMETRIC = (2 * np.pi * constants.c * 1e-13 * np.array(WAVENUMBERS)) ** 2
_MU = 1 / OXYGEN + 2 / CARBON
STRETCH = (_SYMMETRIC * OXYGEN + _ANTISYMMETRIC / _MU) / 2
COUPLING = (_SYMMETRIC * OXYGEN - _ANTISYMMETRIC / _MU) / 2
BENDING = _BEND * BOND**2 / (2 * _MU)


def forces(xyz: Floats) -> Floats:
    """Return −∇V for molecules `xyz[..., 3, 3]`, with carbon first."""
    bonds = xyz[..., 1:, :] - xyz[..., :1, :]
    lengths = np.linalg.norm(bonds, axis=-1, keepdims=True)
    along, stretches = bonds / lengths, lengths - BOND
    other = along[..., ::-1, :]
    cosine = (along * other).sum(axis=-1, keepdims=True)
    tension = STRETCH * stretches + COUPLING * stretches[..., ::-1, :]
    on_oxygens = -tension * along - BENDING * (other - cosine * along) / lengths
    return np.concatenate([-on_oxygens.sum(axis=-2, keepdims=True), on_oxygens], axis=-2)


def thermal_velocities(rng: Generator, runs: int) -> Floats:
    """Return `[runs, 3, 3]` from Maxwell and Boltzmann, without momentum, at 300 K over six degrees of freedom."""
    velocities = rng.normal(size=(runs, 3, 3)) / np.sqrt(MASSES)
    velocities -= (MASSES * velocities).sum(axis=1, keepdims=True) / MASSES.sum()
    return velocities * np.sqrt(6 * KT / (MASSES * velocities**2).sum(axis=(1, 2), keepdims=True))


def trajectories(velocities: Floats, time_step: float, steps: int) -> Floats:
    """Return `[runs, steps + 1, 9]` by velocity Verlet, from the minimum, with no thermostat."""
    frames = [np.broadcast_to(AT_REST, velocities.shape)]
    halfway = velocities + time_step / 2 * forces(frames[0]) / MASSES
    for _ in range(steps):
        frames.append(frames[-1] + time_step * halfway)
        halfway = halfway + time_step * forces(frames[-1]) / MASSES
    return np.stack(frames, axis=1).reshape(len(velocities), steps + 1, 9)

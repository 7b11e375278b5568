"""The protocol of Yang Yunhao's tutorial on the size of freely jointed chains.

It samples chains of several N, fits models of R = b √⟨R²⟩ to the short ones, and tries them on the others. The protocol
is written once; a path supplies its two costly steps. Lengths are in the tutorial's unit, the nanometre.
"""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import NDArray

from molgauge.implementations.chain import cpu_adam, cpu_normal_sizes
from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.chain import adam, freely_jointed, mlp
from molgauge.reference.chain.arguments import whole_number
from molgauge.tools.chain.statistics import ChainStatistics, Moments, chain_statistics

TRAINING = (8, 12, 16, 32, 40, 64, 80, 112, 128)
IN_RANGE = (24, 48, 96)
LONGER = (192, 256, 384, 512)
BOND_LENGTHS = (0.5, 0.75, 1.0, 1.5, 2.0)
CHAINS, BATCH = 6000, 250
SHOWN = 64  # the N whose chains are kept, for figures
NETWORK_SEEDS, UNITS, STEPS = (11, 23, 37), 32, 6000
MODELS = ("linear", "network", "scaling", "analytic")
RANGES = ("training", "in range", "longer")


class Steps(NamedTuple):
    """The costly steps."""

    sample: Callable[[int, int, Generator], tuple[Floats, Floats]]
    train: Callable[[list[Floats], Floats, Floats, int], tuple[list[Floats], Floats]]


PATHS = {
    "reference": Steps(freely_jointed.sample_squared_sizes, adam.train),
    "cpu": Steps(cpu_normal_sizes.sample_squared_sizes, cpu_adam.train),
}


@dataclass(frozen=True)
class Size:
    """R² or Rg² at each N, for bonds of length 1."""

    mean: Floats
    deviation: Floats  # of one chain's value
    exact: Floats

    @property
    def error(self) -> Floats:
        """The standard error of the mean."""
        return self.deviation / np.sqrt(CHAINS)

    @property
    def z(self) -> Floats:
        return np.abs(self.mean - self.exact) / self.error


@dataclass(frozen=True)
class Samples:
    """All that the chains give, for bonds of length 1."""

    segments: Indices  # each N, rising
    r2: Size
    rg2: Size
    shown_r: Floats  # [CHAINS]: each chain's R at N = SHOWN
    shown_rg: Floats  # [CHAINS]
    conformations: Floats  # [3, SHOWN + 1, 3]: the first three of those chains

    @property
    def largest_z(self) -> float:
        return float(max(self.r2.z.max(), self.rg2.z.max()))


@dataclass(frozen=True)
class Rows:
    """One row for each N and b, with N rising slowest."""

    segments: Indices
    length: Floats
    target: Floats  # b √⟨R²⟩, as sampled
    exact: Floats  # b √N
    split: NDArray[np.str_]  # one of RANGES


@dataclass(frozen=True)
class Tutorial:
    """The outcome of the protocol."""

    samples: Samples
    rows: Rows
    exponents: tuple[float, float]  # of N and of b, in the scaling model
    predictions: dict[str, Floats]  # model → [rows]
    losses: Floats  # [network seeds, STEPS]: the training loss before each step

    @property
    def row_errors(self) -> dict[str, Floats]:
        """Model → each row's distance from b √N, in percent."""
        return {model: 100 * np.abs(values / self.rows.exact - 1) for model, values in self.predictions.items()}

    @property
    def errors(self) -> dict[str, dict[str, float]]:
        """Model → range → the mean error in percent. A range without rows is left out."""
        chosen = {name: self.rows.split == name for name in RANGES if name in self.rows.split}
        return {
            model: {name: float(errors[rows].mean()) for name, rows in chosen.items()}
            for model, errors in self.row_errors.items()
        }


def run_tutorial(
    seed: int = 505,
    *,
    path: str = "cpu",
    longer: Sequence[int] = LONGER,
    log_inputs: bool = False,
    network_seeds: Sequence[int] = NETWORK_SEEDS,
) -> Tutorial:
    """Run the whole protocol. The defaults are the tutorial's own.

    >>> round(run_tutorial().exponents[0], 4)
    0.5026
    """
    samples = sample_chains(seed, path=path, longer=longer)
    return fit_models(samples, path=path, log_inputs=log_inputs, network_seeds=network_seeds)


def sample_chains(seed: int = 505, *, path: str = "cpu", longer: Sequence[int] = LONGER) -> Samples:
    """Sample the chains for training, those in range, and the `longer` ones.

    The tutorial's own N always draw the same normals from one generator. Any other N streams through
    `chain_statistics`, on either path, from a generator of its own. So no N changes the chains of another.
    """
    sample, rng = _steps(path).sample, default_rng(seed)
    segments = sorted({*TRAINING, *IN_RANGE, *(whole_number("a longer N", n, max(TRAINING) + 1) for n in longer)})
    found = {}
    for n in sorted(TRAINING + IN_RANGE + LONGER):
        if n == SHOWN:
            conformations = freely_jointed.chains(n, 1.0, 3, copy.deepcopy(rng))
        r2, rg2 = np.hstack([sample(n, BATCH, rng) for _ in range(CHAINS // BATCH)])
        found[n] = ChainStatistics(Moments.of(r2), Moments.of(rg2))
        if n == SHOWN:
            shown_r, shown_rg = np.sqrt(r2), np.sqrt(rg2)
    found |= {n: chain_statistics(n, 1.0, CHAINS, default_rng([seed, n])) for n in segments if n not in found}
    return Samples(
        np.array(segments),
        _size([found[n].r2 for n in segments], [freely_jointed.mean_r2(n) for n in segments]),
        _size([found[n].rg2 for n in segments], [freely_jointed.mean_rg2(n) for n in segments]),
        shown_r,
        shown_rg,
        conformations,
    )


def fit_models(
    samples: Samples, *, path: str = "cpu", log_inputs: bool = False, network_seeds: Sequence[int] = NETWORK_SEEDS
) -> Tutorial:
    """Fit each model to the training rows, and predict all rows. `log_inputs` gives the network log N and log b."""
    rows = _rows(samples)
    x, training = np.column_stack([rows.segments, rows.length]), rows.split == "training"
    linear, _ = _least_squares(x, rows.target, training)
    scaling, slopes = _least_squares(np.log(x), np.log(rows.target), training)
    network, losses = _network(np.log(x) if log_inputs else x, rows.target, training, network_seeds, _steps(path))
    predictions = dict(zip(MODELS, [linear, network, np.exp(scaling), rows.exact], strict=True))
    return Tutorial(samples, rows, (float(slopes[0]), float(slopes[1])), predictions, losses)


def _steps(path: str) -> Steps:
    if path not in PATHS:
        raise ValueError(f"path is {path!r}; it must be {' or '.join(map(repr, PATHS))}")
    return PATHS[path]


def _size(moments: list[Moments], exact: list[float]) -> Size:
    return Size(np.array([m.mean for m in moments]), np.array([m.deviation for m in moments]), np.array(exact))


def _rows(samples: Samples) -> Rows:
    n, r2 = np.repeat(samples.segments, len(BOND_LENGTHS)), np.repeat(samples.r2.mean, len(BOND_LENGTHS))
    b = np.tile(BOND_LENGTHS, len(samples.segments))
    split = np.select([np.isin(n, TRAINING), np.isin(n, IN_RANGE)], RANGES[:2], RANGES[2])
    return Rows(n, b, b * np.sqrt(r2), b * np.sqrt(n), split)


def _least_squares(x: Floats, y: Floats, training: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Return the predictions for all rows, and the slopes."""
    design = np.column_stack([np.ones(len(x)), x])
    coefficients = np.linalg.lstsq(design[training], y[training])[0]
    return design @ coefficients, coefficients[1:]


def _network(
    x: Floats, y: Floats, training: NDArray[np.bool_], seeds: Sequence[int], steps: Steps
) -> tuple[Floats, Floats]:
    """Return the mean prediction of one network for each seed, and their losses."""
    if len(seeds) == 0:
        raise ValueError("network_seeds is empty; it must hold a seed or more")
    x, unit = (x - x[training].mean(axis=0)) / x[training].std(axis=0), y[training].mean()
    predictions, losses = [], []
    for rng in map(default_rng, seeds):
        start = [rng.normal(0, 0.5, (2, UNITS)), np.zeros(UNITS), rng.normal(0, 0.15, (UNITS, 1)), np.zeros(1)]
        parameters, loss = steps.train(start, x[training], y[training, None] / unit, STEPS)
        predictions.append(unit * mlp.predict(parameters, x)[:, 0])
        losses.append(loss)
    return np.mean(predictions, axis=0), np.array(losses)

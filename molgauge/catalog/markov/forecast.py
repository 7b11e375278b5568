"""The method `forecast`: the frames that follow a history, by any model. It is never shown a true frame."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.random import Generator

from molgauge.catalog.markov import histories
from molgauge.declare.arguments import Args
from molgauge.declare.conditioning import allowing_for_conditioning
from molgauge.declare.files import FileInput
from molgauge.declare.generic import VALID
from molgauge.declare.implementation import Implementation
from molgauge.declare.inputs import Domain, Values
from molgauge.declare.judge import Judge, Measurement
from molgauge.declare.law import Trial, law
from molgauge.declare.method import Method, Workload
from molgauge.declare.shrinking import Fails, first_failing, smallest_count
from molgauge.declare.symmetry import Changed
from molgauge.formats.structure import SUFFIXES
from molgauge.reference.arrays import Floats
from molgauge.reference.markov import forecast as reference
from molgauge.reference.markov.arguments import FEWEST_FRAMES

STEPS_FOR_FILES, MOST_VALUES = 80, 20_000_000


class Exact(Judge):
    def round_off(self, args: Args, values: Values) -> Values:
        """Allow for a position summed step by step, and for a fit that loses half the digits of the motion."""
        history, steps = args
        path = np.vstack([history, values])
        epsilon = self.accuracy.epsilon
        in_sums = (16 + steps) * epsilon * np.abs(path).max(axis=0)
        return np.broadcast_to(in_sums + np.sqrt(epsilon) * np.ptp(path, axis=0), values.shape)


@law("shift", "A constant added to a column is added to its forecast.", on=VALID)
def shift(trial: Trial, rng: Generator, history: Floats, steps: int) -> Iterator[Measurement]:
    history = histories.on_grid(trial.domain, history)  # as a file's is not
    before = (history, steps), trial(history, steps)
    for reach in 1.0, np.inf:
        by = histories.shifts(rng, trial.domain, history, reach)
        args = history + by, steps
        after = trial(*args)
        allowed = trial.judge.round_off(*before) + trial.judge.round_off(args, after)
        setting = f"with constants of up to {np.abs(by).max():.3g} added to the columns"
        found = Measurement(args, before[1] + by, after, setting, allowed=allowed)
        yield allowing_for_conditioning(trial, rng, found, args, after)


@law("prefix", "A shorter forecast is the beginning of a longer one.", on=VALID)
def prefix(trial: Trial, rng: Generator, history: Floats, steps: int) -> Iterator[Measurement]:
    whole = trial(history, steps)
    fewest = max(trial.domain.bounds("steps")[0], 1)
    for fewer in sorted({each for each in (1, steps // 3, steps - 1) if fewest <= each < steps}):
        setting = f"against the first {fewer:,} of {steps:,} steps"
        found = Measurement((history, fewer), whole[:fewer], trial(history, fewer), setting)
        yield allowing_for_conditioning(trial, rng, found, (history, steps), whole)


def _variations(rng: Generator, domain: Domain, history: Floats, steps: int) -> Iterator[tuple[str, Args]]:
    yield "the frames in reverse", (history[::-1].copy(), steps)
    yield "the frames before the last in reverse", (np.vstack([history[-2::-1], history[-1:]]), steps)


def _disguise(rng: Generator, domain: Domain, history: Floats, steps: int) -> Changed:
    by = histories.shifts(rng, domain, history, 1.0)
    return Changed((history + by, steps), "with constants added to the columns", lambda ahead: ahead - by)


def _shrink(args: Args, fails: Fails, worst: int) -> None:
    args = first_failing(args, 0, [args[0][:, [column]] for column in range(min(args[0].shape[1], 20))], fails)
    args = first_failing(args, 0, [args[0][-FEWEST_FRAMES:]], fails)
    smallest_count(args, 1, fails)


def _workload(frames: int, columns: int) -> Args:
    return histories.on_grid(Domain(), histories.vibration(np.random.default_rng(0), frames, columns, 2e-4)), 80


def _from_file(path: Path) -> Args:
    from molgauge.tools.markov.trajectory import coordinates

    batches, values = list[Floats](), 0
    for batch in coordinates(path):
        if not isinstance(batch, str):
            batches.append(batch)
            if (values := values + batch.size) > MOST_VALUES:
                raise ValueError(f"it has more than {MOST_VALUES:,} coordinates in all its frames")
    return np.concatenate(batches), STEPS_FOR_FILES


forecast = Method(
    "forecast",
    "The frames that follow a history of 21 or more, by any model",
    reference=reference.forecast,
    answer="any",
    shape=lambda history, steps: (steps, history.shape[1]),
    inputs=histories.KINDS,
    degenerate=lambda history, steps: steps == 0 or not np.ptp(np.diff(history, axis=0), axis=0).all(),
    laws=[shift, prefix],
    variations=_variations,
    disguise=_disguise,
    shrink=_shrink,
    label=lambda index, history, steps: "step {}, column {}".format(*divmod(index, history.shape[1])),
    size=lambda history, steps: history.size,
    classes={"exact": Exact},
    workloads={
        "long": Workload(
            "nine vibrating columns, forecast for 80 steps", lambda n: _workload(n // 9, 9), (900, 90_000)
        ),
        "wide": Workload("100 frames of many columns, likewise", lambda n: _workload(100, n // 100), (300_000,)),
    },
    files=FileInput(SUFFIXES, _from_file),
    starter=Implementation("starter", "molgauge.catalog.markov.starters.forecast:forecast"),
    implementations=(
        Implementation("cpu", "molgauge.implementations.markov.cpu_forecast:forecast", role="tuned"),
        Implementation("reference", "molgauge.reference.markov.forecast:forecast", role="plain"),
    ),
    item="value",
    unit="Å",
    dimensions={"history": 1, "result": 1},
    synonyms={"history": ("frames", "past", "trajectory", "x"), "steps": ("horizon", "ahead", "n", "n_steps")},
)

"""The paper's protocol: learn at the start of each block, forecast the rest, and count what is right."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from molgauge.reference.arrays import Floats, Indices
from molgauge.tools.markov import blind, guided
from molgauge.tools.markov.choices import DEFAULTS, RULES, Choices, Settings

ENOUGH, OF = 7, 9  # values that make a step right
MARKOV = "improved", "plain", "clustered"
NAMES = *MARKOV, "last-displacement", "autoregressive"

Row = dict[str, Any]


@dataclass(frozen=True)
class Forecaster:
    name: str
    function: Callable[..., Floats]  # as in `guided` if it sees the truth, and else as in `blind`
    sees_truth: bool
    choices: Choices = DEFAULTS

    def counts(self, block: Floats) -> Indices:
        """Return `[forecasts, 4]`: a one, the values right, whether the step is right, and whether a frame is saved."""
        choices = self.choices
        history, future = block[: choices.learn + 1], block[choices.learn + 1 :]
        truth = guided.Truth(future)
        errors = self.function(history, truth if self.sees_truth else len(future), choices) - future
        # A guided forecast starts each step where its judge says; a blind one's errors add up.
        by_step = not self.sees_truth and choices.judge == "displacement"
        judged = np.diff(errors, axis=0, prepend=0) if by_step else errors
        right, in_place = ((np.abs(each) < choices.limit).sum(axis=1) for each in (judged, errors))
        needed = ENOUGH * block.shape[1] / OF
        saved = np.logical_and.accumulate(in_place >= needed) & (np.arange(len(future)) >= truth.consulted)
        return np.column_stack([np.ones_like(right), right, right >= needed, saved])


def forecasters(
    settings: Settings = DEFAULTS, names: Sequence[str] = NAMES, rules: Sequence[Any] = RULES
) -> list[Forecaster]:
    """Return the guided forecasters and then the blind ones, the Markov ones under each rule for a state never left."""
    given = {each.name: getattr(settings, each.name) for each in fields(Settings)}
    choices = [Choices(**given, never_left=rule) for rule in rules]
    return [
        Forecaster(name, getattr(module, name.replace("-", "_")), module is guided, each)
        for module in (guided, blind)
        for name in dict.fromkeys(names)
        for each in (choices if name in MARKOV else choices[:1])
    ]


def score(batches: Iterable[Floats], contenders: Sequence[Forecaster]) -> list[Row]:
    """Return a row for each forecaster and each number `ahead`. The frames come in batches `[f, c]` of any length.

    `frames_saved` counts the forecasts in each block, up to the first whose positions are wrong, that were made without
    the true frame. It is the most that could be saved, since knowing where to stop takes the truth too.
    """
    protocols = {(each.choices.learn, each.choices.block) for each in contenders}
    if len(protocols) != 1:
        raise ValueError("a score needs one forecaster or more, with the same steps to learn and to forecast")
    ((learn, length),) = protocols
    totals = np.zeros((len(contenders), length - learn, 4), np.int64)
    for block in blocks(batches, learn, length):
        columns = block.shape[1]
        for total, contender in zip(totals, contenders, strict=True):
            total[: len(block) - learn - 1] += contender.counts(block)
    return [
        _row(contender, ahead, columns, *total[:ahead].sum(axis=0).tolist())
        for total, contender in zip(totals, contenders, strict=True)
        for ahead in sorted(set(contender.choices.ahead))
    ]


def blocks(batches: Iterable[Floats], learn: int, length: int) -> Iterator[Floats]:
    """Yield blocks of `length` steps, each from the last frame of the one before. The last may be shorter."""
    waiting, held, seen = list[Floats](), 0, 0
    for batch in batches:
        waiting.append(batch)
        held, seen = held + len(batch), seen + len(batch)
        if held > length:
            frames = np.concatenate(waiting)
            while len(frames) > length:
                yield frames[: length + 1]
                frames = frames[length:]
            waiting, held = [frames], len(frames)
    if seen < learn + 2:
        count = f"{seen} frame{'s' * (seen != 1)}"
        raise ValueError(f"it has {count}, but learning {learn} steps and forecasting one takes {learn + 2}")
    if held >= learn + 2:
        yield np.concatenate(waiting)


def _row(contender: Forecaster, ahead: int, columns: int, steps: int, values: int, right: int, saved: int) -> Row:
    return {
        "forecaster": contender.name,
        "kind": "guided" if contender.sees_truth else "blind",
        "never_left": contender.choices.never_left if contender.name in MARKOV else None,
        "ahead": ahead,
        "steps": steps,
        "values": steps * columns,
        "values_right": 100 * values / (steps * columns),
        "steps_right": 100 * right / steps,
        "frames_saved": saved,
    }

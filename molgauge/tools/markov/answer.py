"""`molgauge run forecast`, for one file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np

from molgauge.reference.arrays import Floats
from molgauge.reference.markov.arguments import FEWEST_FRAMES
from molgauge.tools.markov.choices import RULES, Settings
from molgauge.tools.markov.trajectory import EveryAtom, coordinates

Name = Literal["improved", "plain", "clustered", "last-displacement", "autoregressive"]


@dataclass(frozen=True, kw_only=True)
class ForecastOptions(EveryAtom, Settings):
    forecaster: Annotated[tuple[Name, ...], "Score only these. Default: all.", "NAME"] = ()
    never_left: Annotated[
        Literal["both", "stay", "commonest"], "From a state never left, propose that state, or the commonest."
    ] = "both"

    def __post_init__(self) -> None:
        EveryAtom.__post_init__(self)
        Settings.__post_init__(self)


def answer(
    path: Path, options: ForecastOptions, compute: Callable[[Floats, int], Floats] | None = None
) -> Iterator[dict[str, list[Any]] | str]:
    from molgauge.tools.markov.scoring import NAMES, Forecaster, forecasters, score

    rules = RULES if options.never_left == "both" else [options.never_left]
    contenders, notes = forecasters(options, options.forecaster or NAMES, rules), list[str]()
    if compute:
        if options.learn < FEWEST_FRAMES - 1:
            raise ValueError(f"--using needs --learn {FEWEST_FRAMES - 1} or more, as the method's contract says")
        contenders.append(Forecaster("using", lambda *call: compute(*call[:2]), False, contenders[0].choices))

    def frames() -> Iterator[Floats]:
        is_first = True
        for batch in coordinates(path, options):
            if isinstance(batch, str):
                notes.append(batch)
            else:
                notes.extend(_coarseness(batch, options.within) if is_first else ())
                is_first = False
                yield batch

    rows = score(frames(), contenders)
    yield from notes
    yield {name: [row[name] for row in rows] for name in rows[0]}


def _coarseness(frames: Floats, within: float) -> Iterator[str]:
    moves = np.diff(frames, axis=0)
    for grain in 0.01, 0.001, 0.0001:
        if grain > within and moves.any() and np.abs(moves / grain - np.rint(moves / grain)).max() < 0.02:
            yield f"its steps are multiples of {grain:g} Å, which is coarser than --within: see that and --quantum"
            return

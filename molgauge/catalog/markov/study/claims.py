"""What the paper claims. It names no time step and no rule for a state never left, so each claim names its own."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from molgauge.catalog.markov.study.experiment import LONGEST, SHORT, Results, pooled
from molgauge.declare.claim import Claim, Estimate
from molgauge.declare.needs import NotTestable
from molgauge.tools.markov.choices import RULES

VALUES, STEPS = 65, 80  # the percentages that the paper claims
ANY_GAIN = 1e-6  # percentage points
RULE_IN_WORDS = {"stay": "staying put", "commonest": "the commonest state"}


def by_run(
    results: Results, what: str, label: str, kind: str = "guided", ahead: int = LONGEST, at: str = "judged"
) -> Any:
    """Return a percentage for each run at one time step."""
    if not results[at]:
        raise NotTestable("No file gives its time step. Put time_fs= in each frame's comment.")
    scores = results["short scores" if ahead in SHORT else "scores"]
    wanted = (scores.label == label) & (scores.kind == kind) & (scores.ahead == ahead)
    return pooled(scores[wanted & scores.group.isin(results[at])], "run")[what]


def _claim(text: str, runs: Callable[[Results], Any], least: float, published: str, unit: str = "%") -> Claim:
    def measure(results: Results) -> float | Estimate:
        values = runs(results).to_numpy()
        low, high = float(values.min()), float(values.max())
        return low if len(values) == 1 else Estimate(float(np.clip(values.mean(), low, high)), low, high)

    return Claim(text, measure=measure, at_least=least, published=published, unit=unit)


def _accuracy(rule: str, what: str, bound: int) -> Iterator[Claim]:
    label, column, under = f"improved, {rule}", f"{what}_right", f"({RULE_IN_WORDS[rule]})"

    def right(results: Results, **which: Any) -> Any:
        return by_run(results, column, label, **which)

    over = f"over {bound}%"
    yield _claim(f"{what.title()} right at 80 forecasts {under}", right, bound, over)
    yield _claim(f"The same at the finest time step: {what} {under}", lambda r: right(r, at="finest"), bound, over)
    gain = f"More {what} are right at 60 forecasts than at 80 {under}"
    yield _claim(gain, lambda r: right(r, ahead=60) - right(r), ANY_GAIN, "more", unit="points")


def _under(rule: str) -> Iterator[Claim]:
    improved, plain, under = f"improved, {rule}", f"plain, {rule}", f"({RULE_IN_WORDS[rule]})"

    def lead(kind: str) -> Callable[[Results], Any]:
        return lambda r: by_run(r, "values_right", improved) - by_run(r, "values_right", plain, kind)

    yield from _accuracy(rule, "values", VALUES)
    yield from _accuracy(rule, "steps", STEPS)
    for text, kind in ("the plain method", "blind"), ("a plain method that also sees the true frames", "guided"):
        yield _claim(f"More values are right than by {text} {under}", lead(kind), ANY_GAIN, "better", unit="points")
    yield _claim(
        f"Steps right when it forecasts 3, with no true frame, and then relearns {under}",
        lambda r: by_run(r, "steps_right", improved, "blind", min(SHORT)),
        STEPS,
        "accurate",
    )


def _most_saved(results: Results) -> float:
    scores = results["scores"]
    return float(scores[(scores.forecaster == "improved") & (scores.kind == "guided")].frames_saved.max())


CLAIMS = [
    *(claim for rule in RULES for claim in _under(rule)),
    Claim(
        "The improved algorithm saves computation: true frames that it does without",
        published="some",
        measure=_most_saved,
        at_least=1,
        chance=False,
        regardless="Accepting or refusing a proposal takes the true frame, on any data.",
    ),
    Claim("The table of results", untestable="It is missing from the copy of the paper that could be found."),
]

"""The paper's protocol on each trajectory, its schedule of short forecasts, and each open choice changed in turn."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from molgauge.catalog.markov.study import sources
from molgauge.catalog.markov.study.sources import Trajectory
from molgauge.declare.run import Run
from molgauge.tools.markov.choices import Settings
from molgauge.tools.markov.scoring import Forecaster, blocks, forecasters, score
from molgauge.tools.markov.states import Grid, chains_in

Results = dict[str, Any]

RUNS = {"quick": 3, "full": 20}  # the paper has three
JUDGED_STEP = 0.25  # fs
LONGEST, SHORT = 80, (3, 5)  # forecasts
VARIANTS: dict[str, dict[str, Any]] = {
    "the defaults": {},
    "ties: lowest": {"ties": "lowest"},
    "ties: first": {"ties": "first"},
    "ties: recent": {"ties": "recent"},
    "chains: atom": {"chains": "atom"},
    "distribution: frequency": {"distribution": "frequency"},
    "judge: position": {"judge": "position"},
}


def run_markov_trajectory(scale: str, seed: int, data: Path | None, run: Run) -> Results:
    files = sources.files_in(data)
    paths = [sources.read(file, scale == "full") for file in files] or sources.integrated(seed, RUNS[scale])
    paths.sort(key=lambda path: (np.nan_to_num(path.time_step, nan=np.inf), path.group))
    timed = [path for path in paths if path.time_step > 0]
    nearest = min(timed, key=lambda path: abs(np.log(path.time_step / JUDGED_STEP)), default=None)
    judged = [path for path in paths if nearest is None or path.group == nearest.group]

    scores = _scores(paths, forecasters(), run, 0.0, 0.6)
    short = _scores(paths, [each for each in forecasters(Settings(ahead=SHORT)) if not each.sees_truth], run, 0.6, 0.8)
    variants = {}
    for done, (name, change) in enumerate(VARIANTS.items()):
        guided = [each for each in forecasters(Settings(ahead=(LONGEST,), **change), ["improved"]) if each.sees_truth]
        variants[name] = pooled(_scores(judged, guided, run, 0.8 + done / 40, 0.8 + (done + 1) / 40), "never_left")

    longest = scores[scores.ahead == LONGEST]
    return {
        "origin": (len(files), data is not None),
        "scores": scores,
        "short scores": short,
        "judged": list(dict.fromkeys(path.group for path in judged)),
        "finest": [timed[0].group] if timed else [],
        "time steps": {path.group: path.time_step for path in paths},
        "unseen": _unseen(paths),
        "guided": _by_group(longest[longest.kind == "guided"], "steps_right"),
        "guided-values": _by_group(longest[longest.kind == "guided"], "values_right"),
        "blind": _by_group(longest[longest.kind == "blind"], "steps_right"),
        "short": _by_group(short[short.ahead == max(SHORT)], "steps_right"),
        "saved": _by_group(longest.assign(label=longest.kind + " " + longest.label), "saved"),
        "horizons": _horizons(scores[scores.group.isin([path.group for path in judged])]),
        "variants": pd.DataFrame(
            {"choice": name}
            | {f"{what}, {rule}": each[f"{what}_right"][rule] for rule in each.index for what in ("values", "steps")}
            for name, each in variants.items()
        ),
    }


def pooled(scores: pd.DataFrame, by: str | list[str]) -> pd.DataFrame:
    """Return the percentages of values and steps right, and of forecasts that saved a frame."""
    counts = scores[["steps", "values"]].assign(
        values_right=scores.values_right * scores["values"],
        steps_right=scores.steps_right * scores.steps,
        saved=100.0 * scores.frames_saved,
    )
    sums = counts.groupby([scores[name] for name in ([by] if isinstance(by, str) else by)], sort=False).sum()
    return (
        sums[["steps_right", "saved"]].div(sums.steps, axis=0).assign(values_right=sums.values_right / sums["values"])
    )


def _scores(paths: Sequence[Trajectory], contenders: list[Forecaster], run: Run, start: float, end: float) -> Any:
    rows = []
    for number, path in enumerate(paths):
        run.progress(f"scoring {path.group}", start + (end - start) * number / len(paths))
        for row in score([path.frames], contenders):
            label = ", ".join(filter(None, [row["forecaster"], row["never_left"]]))
            rows.append(row | {"group": path.group, "run": number, "label": label})
    return pd.DataFrame(rows)


def _by_group(scores: pd.DataFrame, column: str) -> pd.DataFrame:
    table = pooled(scores, ["label", "group"])[column].unstack()
    table = table.reindex(index=scores.label.unique(), columns=scores.group.unique())
    return table.rename_axis(index="forecaster", columns=None).reset_index()


def _horizons(scores: pd.DataFrame) -> pd.DataFrame:
    theirs = (scores.kind + " " + scores.forecaster).isin(["guided improved", "blind plain"])
    table = pooled(scores[theirs], ["kind", "label", "ahead"]).reset_index()
    names = {"label": "forecaster", "ahead": "forecasts", "values_right": "values right", "steps_right": "steps right"}
    return table[["kind", *names]].rename(columns=names)


def _unseen(paths: Sequence[Trajectory]) -> dict[str, float]:
    """Return the percentage of states to forecast that their chain did not meet in learning."""
    choices, unseen = forecasters()[0].choices, dict[str, list[bool]]()
    for path in paths:
        for block in blocks([path.frames], choices.learn, choices.block):
            for _, displacements in chains_in(block, choices):
                states = Grid(displacements, choices).learned
                met = set(states[: choices.learn])
                unseen.setdefault(path.group, []).extend(state not in met for state in states[choices.learn :])
    return {group: 100 * float(np.mean(each)) for group, each in unseen.items()}

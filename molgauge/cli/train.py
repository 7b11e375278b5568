"""`molgauge train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

import molgauge


def train(
    model: Annotated[str, Argument(metavar="MODEL", help="Such as calpha. `molgauge list` shows them all.")],
    data: Annotated[Path, Argument(metavar="DATA", help="What it learns from, such as a folder of structures.")],
    out: Annotated[Path, Option(metavar="DIR", help="For the weights, the model card and the checkpoint.")],
    epochs: Annotated[float | None, Option(metavar="N", help="Passes over the data. Default: the model's own.")] = None,
    minutes: Annotated[float | None, Option(metavar="N", help="Fit the schedule into this time.")] = None,
    seed: Annotated[int, Option(metavar="S", help="Of the first weights and the batches.")] = 0,
    split_seed: Annotated[int, Option(metavar="S", help="Of the split into training, validation and test.")] = 0,
    groups: Annotated[Path | None, Option(metavar="FILE", help="A table of relatives: file, split_group.")] = None,
    device: Annotated[str, Option(metavar="cpu|cuda", help="Where to train.")] = "cpu",
    bfloat16: Annotated[bool, Option("--bfloat16", help="Faster, on hardware that has it.")] = False,
    test: Annotated[bool, Option("--test", help="Score the test groups, once training has ended.")] = False,
    settings: Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="A model's setting.")] = None,
) -> None:
    """Train a model. Its folder is then a TARGET.

    After an interruption, the same command resumes. Bad files are named and skipped, and the exit status is then 1.
    """
    for setting in settings or ():
        if "=" not in setting:
            raise BadParameter(f"give NAME=VALUE, not {setting!r}", param_hint="--set")
    trained = molgauge.train(
        model,
        data,
        out,
        epochs=epochs,
        minutes=minutes,
        seed=seed,
        split_seed=split_seed,
        groups=groups,
        device=device,
        bfloat16=bfloat16,
        test=test,
        settings=dict(setting.split("=", 1) for setting in settings or ()),
        progress=True,
    )
    print(trained.card, end="")
    raise Exit(1 if trained.skipped else 0)

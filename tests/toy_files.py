"""The toy method with files: a point on each line. A line that is a word makes the runner misbehave."""

import os
import signal
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from molgauge import FileInput, Runner
from tests.toy import lengths, toy


@dataclass(frozen=True)
class Options:
    factor: Annotated[float, "Multiply by this.", "K"] = 1.0
    per: Annotated[Literal["point", "total"], "What a row is."] = "point"
    tag: Annotated[tuple[str, ...], "Words for the column tag."] = ()
    shift: Annotated[Path | None, "A file with a number to add."] = None
    signed: Annotated[bool, "Keep the sign."] = True
    repeat: Annotated[int, "Give each block this often."] = 1

    def __post_init__(self):
        if self.repeat < 1:
            raise ValueError("repeat must be 1 or more")

    def vet_files(self, count):
        if self.repeat > 1000 and count > 1:
            raise ValueError("so many repeats suit only one file")


def points(path):
    return np.array([line.split() for line in path.read_text().splitlines() if " " in line], float).reshape(-1, 3)


def answer(path, options, compute):
    if log := os.environ.get("TOY_LOG"):
        with Path(log).open("a") as file:
            file.write(f"{path} {os.getpid()}\n")
    words = path.read_text().split()
    print("chatter")
    yield f"read {len(words)} words"
    values = (compute or lengths)(points(path), options.factor)
    values = values + (float(options.shift.read_text()) if options.shift else 0)
    for _ in range(options.repeat):
        if options.per == "total":
            yield {"length": values.sum()}
        else:
            yield {"point": np.arange(len(values)), "tag": "+".join(options.tag) or None, "length": values}
    if "cut" in words:
        raise ValueError("it is cut off")
    if "crash" in words:
        os.kill(os.getpid(), signal.SIGSEGV)
    while "hang" in words or ("wait" in words and not Path("go").exists()):
        time.sleep(0.02)


filed = replace(
    toy,
    name="filed",
    files=FileInput([".pts"], lambda path: (points(path), 1.0), lambda path, index: f"line {index + 1}"),
    runner=Runner("filed", "Distances of the points in files.", options=Options, answer=answer, suffixes=[".pts"]),
)

"""A file's frames as rows of coordinates that move without jumps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import numpy as np

from molgauge.reference.arrays import Floats
from molgauge.tools.atoms.bonds import shortest
from molgauge.tools.atoms.frames import Source, batches

UNEVEN = 0.05  # of a time step, beside what single precision does to a late time


@dataclass(frozen=True, kw_only=True)
class EveryAtom(Source):
    """A frame is saved only if all of it is forecast, so nothing is left out unless that is asked for."""

    ligands: Annotated[bool, "Take ligands, cofactors, sugars and lipids, as by default."] = True
    ions: Annotated[bool, "Take ions, as by default."] = True
    water: Annotated[bool, "Take water, as by default."] = True
    hydrogens: Annotated[bool, "Take hydrogens, as by default."] = True
    all_models: Annotated[bool, "Every model is a frame, with or without this."] = False


def coordinates(path: Path, source: Source | None = None) -> Iterator[Floats | str]:
    """Yield batches `[frames, 3 × atoms]` in Å, and notes for the user."""
    source = source or EveryAtom()
    atoms, clock = None, _Clock()
    for batch in batches(path, replace(source, all_models=source.trajectory is None), gather=False):
        if isinstance(batch, str):
            yield batch
            continue
        if atoms is None:
            atoms, previous, offset = batch.atoms, batch.frames[0], np.zeros_like(batch.frames[0])
        if batch.atoms is not atoms:
            raise ValueError(f"frame {batch.numbers[0]} has other atoms than frame 0, so they are no trajectory")
        frames = batch.frames.copy()
        for frame, xyz, box in zip(frames, batch.frames, batch.boxes, strict=True):
            if box is not None:  # an atom that leaves the box comes back on its other side
                offset = offset + (shortest(xyz - previous, box) - (xyz - previous))
            frame += offset
            previous = xyz
        yield from clock.notes(batch.times)
        yield frames.reshape(len(frames), -1)


class _Clock:
    def __init__(self) -> None:
        self._last, self._step, self._has_told = np.empty(0), np.nan, False

    def notes(self, times: Floats) -> Iterator[str]:
        steps = np.diff(np.append(self._last, times))
        self._last = times[-1:]
        if np.isnan(self._step) and steps.size:
            self._step = steps[0]
        slack = UNEVEN * abs(self._step) + 2 * np.finfo(np.float32).eps * np.abs(times).max()
        if not self._has_told and (np.abs(steps - self._step) > slack).any():
            self._has_told = True
            yield "the frames are not evenly spaced in time, but every forecast takes them to be"

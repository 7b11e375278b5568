"""The chosen atoms in each frame of a file or its trajectory, a batch at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np

from molgauge.formats.boxes import simulation_box
from molgauge.formats.structure import Indices, Structure
from molgauge.formats.structures import read_first_model, read_models, require_finite
from molgauge.formats.trajectories import BINARY_SUFFIXES, Frame, read_frames
from molgauge.reference.arrays import Floats
from molgauge.tools.atoms.choice import Choice, chosen, counted, listed
from molgauge.tools.atoms.periodic import Unwrapper

ATOMS_PER_BATCH = 100_000
FRAMES_PER_BATCH = 500


@dataclass(frozen=True, kw_only=True)
class Source(Choice):
    """Which atoms, in which frames."""

    all_models: Annotated[bool, "Measure every model or frame of the file."] = False
    trajectory: Annotated[Path | None, "Take the frames from this XTC, TRR, DCD or multi-model file.", "FILE"] = None
    ignore_box: Annotated[bool, "Leave the coordinates as they are, though there is a periodic box."] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.trajectory is not None and self.all_models:
            raise ValueError("--trajectory gives the frames, so --all-models cannot")
        if self.trajectory is not None and not Path(self.trajectory).is_file():
            raise ValueError(f"there is no trajectory {self.trajectory}")

    def vet_files(self, count: int) -> None:
        if self.trajectory is not None and count > 1:
            raise ValueError(f"--trajectory goes with one structure, not {count}")

    @property
    def has_frames(self) -> bool:
        return self.all_models or self.trajectory is not None


class Batch(NamedTuple):
    atoms: Structure  # the same object for as long as the atoms are the same
    frames: Floats  # [f, n, 3]
    numbers: Indices  # of the frames, from 0
    times: Floats  # ps, or NaN
    boxes: tuple[Floats | None, ...] = ()  # of the frames, unless they are ignored

    def columns(self) -> dict[str, np.ndarray]:
        return {"frame": self.numbers} | ({} if np.isnan(self.times).all() else {"time_ps": self.times})


def batches(path: Path, source: Source, gather: bool = True) -> Iterator[Batch | str]:
    """Yield the frames, made whole, and notes for the user. `gather` is as for `Unwrapper`."""
    if source.all_models:
        frames, left_out = _own_frames(path), []
    else:
        first, count = read_first_model(path)
        own = source.trajectory is None
        frames = iter([(first, Frame(first.xyz, first.box))]) if own else _other_frames(first, Path(source.trajectory))  # type: ignore[arg-type]
        left_out = [f"{words} (see --all-models)" for words in counted(own * (count - 1), "later model")]
    done, has_moved, touches_images = 0, False, False
    for model, run in groupby(frames, lambda pair: pair[0]):
        own_frames = (frame for _, frame in run)
        frame = next(own_frames)
        # Bonds are found in the first frame, whose box is known, and not in a structure that may have lost its own.
        atoms, others = chosen(model.updated(xyz=frame.xyz, box=None if source.ignore_box else frame.box), source)
        if not done and (others or left_out):
            yield f"took {counted(len(atoms), 'atom')[0]}, and left out {listed(others + left_out)}"
        whole = Unwrapper(atoms, gather)
        taken = _taken(atoms, frame, own_frames, whole, source.ignore_box)
        while some := list(islice(taken, min(ATOMS_PER_BATCH // len(atoms) + 1, FRAMES_PER_BATCH))):
            xyz, times, boxes = zip(*some, strict=True)
            yield Batch(atoms, np.array(xyz), done + np.arange(len(some)), np.array(times), boxes)
            done += len(some)
        has_moved, touches_images = has_moved or whole.has_moved, touches_images or whole.touches_images
    if has_moved:
        yield "molecules were made whole across the periodic box"
    if touches_images and gather:
        yield "the molecules touch their own periodic images, which are not counted"


def _taken(
    atoms: Structure, first: Frame, rest: Iterator[Frame], whole: Unwrapper, ignore_box: bool
) -> Iterator[tuple[Floats, float, Floats | None]]:
    yield whole(atoms.xyz, atoms.box), first.time, atoms.box
    for frame in rest:
        box = None if ignore_box else frame.box
        yield whole(frame.xyz[atoms.places], box), frame.time, box


def _own_frames(path: Path) -> Iterator[tuple[Structure, Frame]]:
    """Yield each model's coordinates, with the first of the models since the atoms last changed."""
    named = None
    for model in read_models(path):
        named = named if named is not None and named.has_atoms_of(model) else model
        yield named, Frame(model.xyz, model.box)


def _other_frames(model: Structure, path: Path) -> Iterator[tuple[Structure, Frame]]:
    try:
        is_binary = path.suffix.lower() in BINARY_SUFFIXES
        frames = read_frames(path) if is_binary else (Frame(each.xyz, each.box) for each in read_models(path))
        for number, frame in enumerate(frames):
            if len(frame.xyz) != len(model):
                raise ValueError(f"frame {number} has {len(frame.xyz):,} atoms, and the structure {len(model):,}")
            require_finite(frame.xyz, model, f" in frame {number}")
            yield model, frame._replace(box=simulation_box(frame.box, len(model)))
    except ValueError as error:
        raise ValueError(f"the trajectory {path}: {error}") from None

"""Binary trajectories, read a frame at a time through MDAnalysis."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

BINARY_SUFFIXES = (".xtc", ".trr", ".dcd")
ANGSTROMS_PER_NM = 10.0
SHARPEST = 30.0  # degrees: no simulation box has a sharper angle


class Frame(NamedTuple):
    xyz: NDArray[np.float64]  # [n, 3], in Å
    box: NDArray[np.float64] | None  # as the file gives it, which may be a placeholder
    time: float = np.nan  # ps


def read_frames(path: Path) -> Iterator[Frame]:
    if find_spec("MDAnalysis") is None:
        raise ValueError("reading it needs MDAnalysis, which is not installed: pip install MDAnalysis")
    if not path.stat().st_size:
        raise ValueError("it is empty")
    suffix, count = path.suffix.lower(), 0
    try:
        for frame in _dcd_frames(path) if suffix == ".dcd" else _xdr_frames(path):
            yield frame
            count += 1
    except (OSError, EOFError) as error:
        where = f"cut off or damaged after {count} frames" if count else f"cut off, or no {suffix[1:].upper()} file"
        raise ValueError(f"it is {where} ({error})") from None
    if not count:
        raise ValueError("it has no frames")


def _xdr_frames(path: Path) -> Iterator[Frame]:
    # These leave no index file beside the trajectory, as MDAnalysis's readers do.
    from MDAnalysis.lib.formats.libmdaxdr import TRRFile, XTCFile

    with (XTCFile if path.suffix.lower() == ".xtc" else TRRFile)(str(path)) as file:
        end = 0
        for frame in file:
            end = file._bytes_tell()
            if getattr(frame, "hasx", True):  # a TRR frame may have only velocities or forces
                xyz, box = (part.astype(np.float64) * ANGSTROMS_PER_NM for part in (frame.x, frame.box))
                yield Frame(xyz, box, frame.time)
        if end != path.stat().st_size:
            raise EOFError("the last frame is unfinished")


def _dcd_frames(path: Path) -> Iterator[Frame]:
    from MDAnalysis.lib.formats.libdcd import DCDFile

    with DCDFile(str(path)) as file:
        if path.stat().st_size != file._header_size + file._firstframesize + (len(file) - 1) * file._framesize:
            raise EOFError("the last frame is unfinished")
        for frame in file:
            box = _dcd_box(frame.unitcell) if file.header["is_periodic"] else None
            yield Frame(frame.xyz.astype(np.float64), box)


def _dcd_box(cell: NDArray[np.float64]) -> NDArray[np.float64]:
    """The six numbers are a, γ, b, β, α, c, with cosines or degrees; or, from CHARMM, half of a symmetric matrix."""
    from MDAnalysis.lib.mdamath import triclinic_vectors

    lengths, angles = cell[[0, 2, 5]], cell[[4, 3, 1]]
    if np.abs(angles).max() <= 1:
        angles = np.degrees(np.arccos(angles))
    elif angles.min() < SHARPEST or angles.max() > 180:
        return cell[[[0, 1, 3], [1, 2, 4], [3, 4, 5]]]
    return triclinic_vectors([*lengths, *angles], np.float64)

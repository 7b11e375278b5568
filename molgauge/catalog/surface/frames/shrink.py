"""The search for the fewest frames and atoms that still show a failure."""

import numpy as np

from molgauge.catalog.surface import shrink as single
from molgauge.catalog.surface.frames.surveys import surveys
from molgauge.catalog.surface.molecules import CLOSEST_CENTRES
from molgauge.catalog.surface.survey import survey
from molgauge.declare.arguments import Args
from molgauge.declare.shrinking import Fails, fewer_rows, rounder_numbers


def shrink(args: Args, still_fails: Fails, worst: int) -> None:
    def fails(args: Args) -> bool:
        apart = (np.all(survey(*each).nearest >= CLOSEST_CENTRES) for each in surveys(*args).distinct)
        return len(args[0]) > 0 and all(apart) and still_fails(args)

    frames, radii, probe = fewer_rows(args, (0,), fails)
    if len(frames) == 1:
        single.shrink((frames[0], radii, probe), lambda args: fails((args[0][None], *args[1:])), worst)
        return
    by_atom = fewer_rows(_swapped((frames, radii, probe)), single.PER_ATOM, lambda args: fails(_swapped(args)))
    rounder_numbers(fewer_rows(_swapped(by_atom), (0,), fails), fails, (2, 1, 0))


def _swapped(args: Args) -> Args:
    """Exchange the axes of frames and atoms."""
    return np.ascontiguousarray(args[0].swapaxes(0, 1)), *args[1:]

"""The accuracy classes of `sasa`, applied to each frame.

Frames are never pooled: those of a real trajectory are alike, and so are their errors.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

import numpy as np

from molgauge.catalog.surface.frames.surveys import surveys
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Values
from molgauge.declare.judge import Judge, Measurement, Objection


class EachFrame(Judge):
    SINGLE: ClassVar[type[Judge]]

    def __init__(self, accuracy: Accuracy) -> None:
        super().__init__(accuracy)
        self.single = self.SINGLE(accuracy)

    def round_off(self, args: Args, values: Values) -> Values:
        return _stacked(self.single.round_off, args, values)

    def allowance(self, args: Args, values: Values) -> Values:
        return _stacked(self.single.allowance, args, values)

    def objection(self, measurement: Measurement) -> Objection | None:
        distinct, which = surveys(*measurement.args)
        allowed, judged = self.allowed(measurement), set()
        for frame, place in enumerate(which):
            expected, actual = measurement.expected[frame], measurement.actual[frame]
            if (key := (place, expected.tobytes(), actual.tobytes())) not in judged:
                judged.add(key)
                own = replace(measurement, args=distinct[place], expected=expected, actual=actual)
                if objection := self.single.objection(replace(own, allowed=allowed[frame])):
                    return _in_frame(frame, objection, measurement)
        return None


def each_frame(single: type[Judge]) -> type[Judge]:
    """Return the class that holds every frame to `single`."""
    traits = {"SINGLE": single, "realistic_only": single.realistic_only, "tightens": single.tightens}
    return type(f"{single.__name__}InEachFrame", (EachFrame,), traits)


def _stacked(limits: Callable[[Args, Values], Values], args: Args, values: Values) -> Values:
    distinct, which = surveys(*args)
    firsts = np.unique(which, return_index=True)[1]
    rows = [limits(each, values[first]) for each, first in zip(distinct, firsts, strict=True)]
    return np.reshape(rows, (len(rows), values.shape[1]))[which]


def _in_frame(frame: int, objection: Objection, whole: Measurement) -> Objection:
    """Show one frame's values, beside the whole input."""
    shown = replace(objection.measurement, args=whole.args, labels=lambda atom: f"frame {frame}, atom {atom}")
    return Objection(f"in frame {frame}, {objection.reason}", shown, objection.allowed)

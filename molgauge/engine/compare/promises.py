"""The ways in which a declaration can come to promise less."""

import math
from collections.abc import Iterator

from molgauge.declare.accuracy import Accuracy
from molgauge.declare.implementation import Implementation
from molgauge.declare.method import Method

UNLIMITED = (-math.inf, math.inf)


def retreats(method: Method, base: Implementation, head: Implementation) -> Iterator[tuple[str, str]]:
    """Yield the kind and the description of each."""
    for law, reason in head.waive.items():
        if law not in base.waive:
            yield f"waive/{law}", f"It now waives the law {law}: {reason}"
    if not _implies(method, head.accuracy, base.accuracy):
        yield "accuracy", f"Its claim was {base.accuracy}, and is now {head.accuracy}"
    for name, (low, high) in head.limits.items():
        was = base.limits.get(name, UNLIMITED)
        if low > was[0] or high < was[1]:
            before = "had no limits" if was == UNLIMITED else f"was from {was[0]:g} to {was[1]:g}"
            yield f"limits/{name}", f"Its {name} is now from {low:g} to {high:g}, and {before}"
    if base.device != "cpu" and head.device != base.device:
        yield "device", f"It ran on {base.device}, and now runs on {head.device}"


def _implies(method: Method, new: Accuracy, old: Accuracy) -> bool:
    """Classes of different kinds have no order, so a move between them needs a person's word too."""
    if new.float32 and not old.float32:
        return False
    if new.name == "exact" or (new.name, new.value) == (old.name, old.value):
        return True
    return new.name == old.name and method.classes[new.name].tightens * (new.value - old.value) > 0

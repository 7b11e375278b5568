"""Kinds of input that differ only in their sizes."""

from collections.abc import Callable

from molgauge.declare.arguments import Args
from molgauge.declare.inputs import InputKind, Tag


def sized(draw: Callable[..., Args], name: str, tags: Tag, *sizes: tuple[int, ...]) -> InputKind:
    """Return the kind that has one input `draw(rng, *size)` for each size."""
    return InputKind(name, lambda rng, domain: (draw(rng, *size) for size in sizes), tags)

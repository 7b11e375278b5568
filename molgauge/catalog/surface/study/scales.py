"""How much the study does at each scale."""

from typing import NamedTuple


class Size(NamedTuple):
    budget: float | None  # seconds of processor time, unless one is asked for
    epochs: float  # without a budget
    validations: int
    proteins: int  # that are given to the tools, and unfolded
    relabelled: int  # atoms, whose areas are also found with ProtOr's radii
    timed: tuple[int, ...]  # atoms
    rounds: int


SIZES = {
    "quick": Size(None, 1, 1, 4, 20_000, (300, 1000, 3000), 2),
    "full": Size(3600, 100, 10, 33, 1_000_000, (100, 300, 1000, 3000, 10_000), 9),
}

"""The protocol of Zhang Yue, Wang Xinmei and Wu Heng (2016), and what they left open."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal, get_args, get_origin, get_type_hints

from molgauge.reference.chain.arguments import whole_number
from molgauge.reference.markov.arguments import QUANTUM

RULES: tuple[Literal["stay", "commonest"], ...] = "stay", "commonest"
MOST_STEPS = 10_000  # to learn from, or to forecast, in one block
MOST_ORDER = 50
FINEST = 1e-12  # Å


@dataclass(frozen=True, kw_only=True)
class Settings:
    """All but the rule for a state never left."""

    learn: Annotated[int, "True steps to learn from, at the start of each block.", "N"] = 20
    ahead: Annotated[
        tuple[int, ...], "Score the first N forecasts of each block. Repeat it; the largest ends the block.", "N"
    ] = (30, 60, 80)
    quantum: Annotated[float, "The width of a state, in Å."] = QUANTUM
    within: Annotated[float, "A value is right if it is off by less than this, in Å."] = 5e-5
    judge: Annotated[Literal["displacement", "position"], "What must be right."] = "displacement"
    ties: Annotated[
        Literal["nearest", "lowest", "first", "recent"],
        "Of equally likely states: the nearest to the present one, the lowest, the first seen or the last seen.",
    ] = "nearest"
    chains: Annotated[Literal["coordinate", "atom"], "One chain for each of these."] = "coordinate"
    distribution: Annotated[
        Literal["present", "frequency"], "What P is applied to: the present state, or each state's share of the data."
    ] = "present"
    clusters: Annotated[int, "How many clustered states to start with.", "N"] = 5
    order: Annotated[int, "Earlier displacements in the autoregressive model; at most half of --learn.", "N"] = 4

    def __post_init__(self) -> None:
        if not self.ahead:
            raise ValueError("ahead needs a number of forecasts")
        limits = [("learn", self.learn, 2, MOST_STEPS), *(("ahead", each, 1, MOST_STEPS) for each in self.ahead)]
        limits += ("clusters", self.clusters, 1, MOST_STEPS), ("order", self.order, 1, MOST_ORDER)
        for name, value, least, most in limits:
            if whole_number(name, value, least) > most:
                raise ValueError(f"{name} is {value:,}; it may be at most {most:,}")
        for name in "quantum", "within":
            if not FINEST <= getattr(self, name) < math.inf:
                raise ValueError(f"{name} is {getattr(self, name)}; it must be finite, and {FINEST:g} Å or more")
        for name, hint in get_type_hints(type(self)).items():
            if get_origin(hint) is Literal and getattr(self, name) not in get_args(hint):
                raise ValueError(f"{name} is {getattr(self, name)!r}; it must be one of {', '.join(get_args(hint))}")

    @property
    def block(self) -> int:
        """The steps from one relearning to the next."""
        return self.learn + max(self.ahead)

    @property
    def limit(self) -> float:
        """A hair under `within`, so that round-off does not decide a value that is off by just that."""
        return self.within * (1 - 1e-6)


@dataclass(frozen=True, kw_only=True)
class Choices(Settings):
    never_left: Literal["stay", "commonest"] = "stay"


DEFAULTS = Choices()

"""A Markov chain that stores only the states and transitions that it has met."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from molgauge.tools.markov.choices import Choices
from molgauge.tools.markov.states import State

Weights = Mapping[State, float]  # in proportion to probabilities

EQUAL = 1 - 1e-12  # probabilities in this ratio differ by round-off alone


class Chain:
    def __init__(self, states: Iterable[State], choices: Choices) -> None:
        self._choices, self._time = choices, 0
        self._successors: dict[State, dict[State, int]] = {}
        self._visits: dict[State, int] = {}
        self._seen: dict[State, int] = {}  # when, first or last, as the rule for ties needs it
        self.present: State = ()
        for state in states:
            self.learn(state)

    def learn(self, state: State) -> None:
        """Move to a state, and count the move."""
        if self.present:
            row = self._successors.setdefault(self.present, {})
            row[state] = row.get(state, 0) + 1
        self._visits[state] = self._visits.get(state, 0) + 1
        if self._choices.ties == "first":
            self._seen.setdefault(state, self._time)
        elif self._choices.ties == "recent":
            self._seen[state] = -self._time
        self.present, self._time = state, self._time + 1

    def row(self, state: State) -> Weights:
        """Return a state's row of P."""
        return self._successors.get(state) or ({state: 1} if self._choices.never_left == "stay" else self._visits)

    def after(self, weights: Weights) -> Weights:
        """Return a distribution times P."""
        following: dict[State, float] = {}
        for state, weight in weights.items():
            row = self.row(state)
            share = weight / sum(row.values())
            for successor, count in row.items():
                following[successor] = following.get(successor, 0.0) + share * count
        return following

    def upcoming(self) -> Weights:
        """Return the distribution of the next state."""
        return self.row(self.present) if self._choices.distribution == "present" else self.after(self._visits)

    def ranked(self, weights: Weights) -> Iterator[State]:
        """Yield the states from the likeliest down."""
        while len(weights) > 1:
            least = EQUAL * max(weights.values())
            equals = [state for state, weight in weights.items() if weight >= least]
            yield (best := equals[0] if len(equals) == 1 else min(equals, key=self._precedence))
            weights = dict(weights)
            del weights[best]
        yield from weights

    def _precedence(self, state: State) -> Any:
        is_by_distance = self._choices.ties == "nearest"
        return math.dist(state, self.present) if is_by_distance else self._seen.get(state, 0), state

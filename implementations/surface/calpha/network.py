"""The network, written once for NumPy, which runs it, and PyTorch, which trains it.

1. Each residue reads its stretch of chain in both directions, and votes on which is N to C. The votes of a run add up
   to its `direction`, from −1 to 1, which signs everything that a reversal would change.
2. A stage guesses where each residue's other atoms are, as `POINTS` in its frame, and describes each pair of neighbours
   by those points. Its layers then pass messages between neighbours.
3. The last state gives the area.
"""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from molgauge.implementations.surface.calpha.geometry import ABSENT, NEIGHBOURS, SHAPE_FEATURES, WINDOW, Graph

POINTS = ("O", "CB", "the side chain's centroid", "its furthest atom")
PARTS = ("main chain", "polar side chain", "apolar side chain")
LARGEST_AREA = 450.0  # Å²: above that of any residue on its own
TYPE_WIDTH, MOMENTS = 16, 4
SITES = 1 + len(POINTS)  # with the Cα
PAIR_FEATURES = SITES * (3 + SITES) + WINDOW + 3

Array = Any  # of NumPy or of PyTorch


class Outputs(NamedTuple):
    areas: Array  # [n], in Å²
    # These only guide the training.
    parts: Array  # [n, PARTS]
    points: list[Array]  # each guess [n, POINTS, 3], in Å from the Cα
    votes: Array  # [n]: the log odds that the chain was walked from N to C


def shapes(width: int, pair_width: int, stages: int, layers: int) -> dict[str, tuple[int, int]]:
    """Return the outputs and inputs of each linear map."""
    maps = {"read": (2 * width, WINDOW * TYPE_WIDTH + SHAPE_FEATURES), "start": (width, 2 * width), "vote": (1, width)}
    for stage in range(stages):
        maps |= {f"points{stage}": (3 * len(POINTS), width), f"pairs{stage}": (pair_width, PAIR_FEATURES)}
    for layer in range(stages * layers):
        maps |= {f"{end}{layer}": (pair_width, width) for end in ("own", "other")}
        maps |= {f"message{layer}": (pair_width, pair_width), f"gather{layer}": (width, MOMENTS * pair_width)}
        maps |= {f"widen{layer}": (2 * width, width), f"narrow{layer}": (width, 2 * width)}
    return maps | {f"points{stages}": (3 * len(POINTS), width), "areas": (1 + len(PARTS), width)}


TYPES_SHAPE = (ABSENT + 1, TYPE_WIDTH)


class Network:
    """The methods after `__call__`'s own steps are those that PyTorch replaces."""

    xp: Any = np
    block = 512  # residues whose messages are in memory at once

    def __init__(self, weights: Mapping[str, Array], stages: int, layers: int) -> None:
        self.weights, self.stages, self.layers = weights, stages, layers

    def __call__(self, graph: Graph, trust: Array = 1.0) -> Outputs:
        """`trust` below 1 weakens the votes, so that training meets chains of unknown direction."""
        xp, count = self.xp, len(graph.run)
        types = self.blurred(self.take(self.weights["types"], graph.types)).reshape(count, 2, -1)
        both = self.linear("start", self.smooth(self.linear("read", xp.concatenate([types, graph.shape], -1))))
        with self.precisely():
            both = self.single(both)
            votes = self.linear("vote", both[:, 0] - both[:, 1])[:, 0] - self.weights["vote_bias"]
            direction = xp.tanh(trust * self.totals(self.fixed(votes), graph.run)[graph.run])[:, None, None]
            state = (both[:, 0] * (1 + direction[:, 0]) + both[:, 1] * (1 - direction[:, 0])) / 2
            frame = xp.concatenate([graph.frame[:, :1], direction * graph.frame[:, 1:]], 1)
            steps = (graph.steps * (1 + direction) + xp.flip(graph.steps, (2,)) * (1 - direction)) / 2
            bearings = graph.offsets @ frame.mT / xp.sqrt((graph.offsets**2).sum(-1)[..., None] + 1)
            moments = self.working((xp.concatenate([xp.ones_like(bearings[..., :1]) / 2, bearings], -1)).mT)
            moments = moments * self.working(graph.weights[:, None] / 4)
        blocks = [slice(first, first + self.block) for first in range(0, count, self.block)]
        points, pairs = [], [None] * len(blocks)
        for stage in range(self.stages):
            points.append(self._points(stage, state, frame))
            sites = self.fixed(xp.concatenate([xp.zeros_like(points[-1][:, :1]), points[-1]], 1))
            for number, rows in enumerate(blocks):
                placed = self._placed(
                    sites[rows], self.take(sites, graph.neighbours[rows]), graph.offsets[rows], frame[rows]
                )
                features = xp.concatenate([self.working(each) for each in (*placed, steps[rows], bearings[rows])], -1)
                fresh = self.linear(f"pairs{stage}", features)
                pairs[number] = pairs[number] + fresh if stage else fresh
            for layer in range(stage * self.layers, (stage + 1) * self.layers):
                state = self._layer(layer, state, pairs, blocks, graph.neighbours, moments)
        points.append(self._points(self.stages, state, frame))
        with self.precisely():
            areas = LARGEST_AREA * self.logistic(self.linear("areas", self.normal(state)) - 2.5)
        return Outputs(areas[:, 0], areas[:, 1:], points, votes)

    def _points(self, stage: int, state: Array, frame: Array) -> Array:
        with self.precisely():
            return self.linear(f"points{stage}", self.normal(state)).reshape(len(state), -1, 3) @ frame

    def _placed(self, own: Array, theirs: Array, offsets: Array, frame: Array) -> tuple[Array, Array]:
        """Return where the neighbours' sites lie in the frame, and how near each is to each of the residue's own."""
        count = len(own)
        with self.precisely():
            theirs = (theirs + offsets[:, :, None]).reshape(count, -1, 3)
            squares = self.squared_distances(theirs, own).reshape(count, NEIGHBOURS, -1)
            return (theirs @ (frame.mT / 5)).reshape(count, NEIGHBOURS, -1), 100 / (25 + squares) - 1

    def _layer(
        self, layer: int, state: Array, pairs: list[Array], blocks: list[slice], neighbours: Array, moments: Array
    ) -> Array:
        normal, gathered = self.working(self.normal(state)), []
        own, other = self.linear(f"own{layer}", normal), self.linear(f"other{layer}", normal)
        for number, rows in enumerate(blocks):
            mixed = pairs[number] + own[rows, None]
            mixed += self.take(other, neighbours[rows])
            flat = self.rectified(mixed).reshape(-1, mixed.shape[-1])
            messages = self.rectified(self.linear(f"message{layer}", flat)).reshape(mixed.shape)
            if layer + 1 < self.stages * self.layers:
                pairs[number] = pairs[number] + messages
            gathered.append((moments[rows] @ messages).reshape(len(messages), -1))
        state = state + self.dropped(self.linear(f"gather{layer}", self.xp.concatenate(gathered)))
        widened = self.smooth(self.linear(f"widen{layer}", self.normal(state)))
        return state + self.dropped(self.linear(f"narrow{layer}", widened))

    def linear(self, name: str, values: Array) -> Array:
        flat = values.reshape(-1, values.shape[-1]) @ self.weights[name].T + self.weights[f"{name}_bias"]
        return flat.reshape(*values.shape[:-1], -1)

    def squared_distances(self, many: Array, few: Array) -> Array:
        return (many**2).sum(-1)[..., None] + (few**2).sum(-1)[:, None] - many @ (2 * few.mT)

    def take(self, values: Array, rows: Array) -> Array:
        return values[rows]

    def totals(self, values: Array, rows: Array) -> Array:
        return np.bincount(rows, values).astype(values.dtype)

    def normal(self, values: Array) -> Array:
        centred = values - values.mean(-1, keepdims=True)
        return centred / np.sqrt((centred**2).mean(-1, keepdims=True) + 1e-5)

    def logistic(self, values: Array) -> Array:
        return expit(values)

    def smooth(self, values: Array) -> Array:
        return values * expit(values)

    def rectified(self, values: Array) -> Array:
        return np.maximum(values, 0, out=values)

    def precisely(self) -> AbstractContextManager[Any]:
        """Keep float32 inside, where training uses a shorter type."""
        return nullcontext()

    def _same(self, values: Array) -> Array:
        return values

    # In training: to float32; to the shorter type; with no gradient; with two kinds of dropout.
    single = working = fixed = dropped = blurred = _same

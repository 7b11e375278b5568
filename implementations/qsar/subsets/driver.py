"""Sets a search up, and runs it in turns short enough for Ctrl-C."""

import math

import numpy as np

from molgauge.implementations.qsar.lanes import aligned, padded
from molgauge.implementations.qsar.subsets import nodes
from molgauge.implementations.qsar.subsets.exact import Leaders, Table, extend
from molgauge.implementations.qsar.subsets.nodes import Tree
from molgauge.implementations.qsar.subsets.tree import ROOT, SWEPT, walk
from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.qsar.best_subset import reduced
from molgauge.reference.qsar.design import ROUNDING

EPSILON = float(np.finfo(np.float64).eps)
MOST_BYTES = 4e9
# Work is counted, in about the nanoseconds of one core with AVX-512, so that a refusal is the same on every machine.
SECOND, FIRST_TURN, TURN, FIRST_ESTIMATE = 1e9, 2e6, 2e7, 2e8
SAMPLES = 2_000
LARGEST_EXCHANGED = 30
NO_CHANCES = np.empty(0)


class Search:
    """The best subset of each size from `smallest` to `largest`."""

    def __init__(self, x: Floats, y: Floats, smallest: int, largest: int) -> None:
        self._all, self._sizes = x.shape[1], range(smallest, largest + 1)
        self._columns = reduced(x, y).T
        self._kept = np.arange(self._all)
        if largest > 1:
            self._require_room(largest)
            self._correlate()
        count, height = self._columns.shape
        width = padded(height) + padded(largest)
        self._table = Table(aligned(count, padded(height)), aligned(count, width), np.arange(count))
        self._table.columns[:, :height] = self._columns
        self._leaders = Leaders(
            np.zeros((largest + 1, largest), np.intp), np.full(largest + 1, np.inf), 8 * EPSILON * math.sqrt(y @ y)
        )
        self._rank = extend(self._table, self._leaders, 0, largest)  # as far as it matters
        self._leaders.bars[: min(smallest, self._rank)] = 0
        self._leaders.bars[1] = 0  # forward selection has tried every column

    def subsets(self, most_seconds: float) -> list[Indices]:
        if self._rank > 1 and self._leaders.bars[: self._rank + 1].any():
            self._run(most_seconds)
        return [self._subset(size) for size in self._sizes]

    def _require_room(self, largest: int) -> None:
        if (needed := 8 * (largest + 2) * self._all**2) > MOST_BYTES:
            raise ValueError(
                f"a search for {largest} of {self._all:,} columns needs {needed / 1e9:.1f} GB, and the limit is "
                f"{MOST_BYTES / 1e9:g} GB; choose fewer columns, or use stepwise selection"
            )

    def _correlate(self) -> None:
        """Find the correlations, and keep the first of the columns that are the same but for units."""
        lengths = np.sqrt(np.einsum("ij,ij->i", self._columns[:-1], self._columns[:-1]))
        units = self._columns[:-1] / lengths[:, None]
        self._gram, self._products = units @ units.T, units @ self._columns[-1]
        np.fill_diagonal(self._gram, 0)
        if max(self._gram.max(), -self._gram.min()) < 1 - 1e-10:
            return
        kept = np.ones(self._all, bool)
        for j, row in enumerate(self._gram):
            alike = np.flatnonzero((np.abs(row[:j]) >= 1 - 1e-10) & kept[:j])
            gaps = np.linalg.norm(units[alike] * np.sign(row[alike, None]) - units[j], axis=1)
            kept[j] = not np.any(gaps * lengths[j] <= ROUNDING / 10)
        self._kept, self._columns = self._kept[kept], self._columns[np.append(kept, True)]
        self._gram, self._products = self._gram[np.ix_(kept, kept)], self._products[kept]

    def _run(self, most_seconds: float) -> None:
        tree = self._tree()
        depth, done = self._walk(self._rooted(tree), ROOT, FIRST_TURN)
        if depth < 0:
            return
        self._exchange()
        depth, checkpoint = ROOT, min(FIRST_ESTIMATE, most_seconds * SECOND)
        self._rooted(tree)
        while True:
            depth, work = self._walk(tree, depth, TURN)
            if depth < 0:
                return
            if (done := done + work) > checkpoint:
                self._require_end(done, most_seconds)
                checkpoint = min(4 * done, most_seconds * SECOND)

    def _walk(self, tree: Tree, depth: int, budget: float, chances: Floats = NO_CHANCES) -> tuple[int, float]:
        return walk(tree, self._table, self._leaders, depth, budget, chances)

    def _tree(self) -> Tree:
        count, height = len(self._kept), self._columns.shape[1]
        shape = self._rank + 1, nodes.ROWS + count, padded(count)
        terms = min(height, count) + 2  # in the largest matrix that can have positive pivots
        slack = EPSILON * terms * (terms + height)
        return Tree(aligned(shape[0] * shape[1], shape[2]).reshape(shape), np.zeros(self._rank, nodes.PLACE), slack)

    def _rooted(self, tree: Tree) -> Tree:
        count, root, total = len(self._kept), tree.nodes[0], self._columns[-1] @ self._columns[-1]
        root[0], root[1, :count], root[2] = 1 - tree.slack, self._products, 0
        root[3].view(np.int64)[:count], root[nodes.ROWS :, :count] = np.arange(count), self._gram
        reach = np.flatnonzero(self._leaders.bars[: self._rank + 1]).max(initial=0)
        tree.places[0] = count, 0, 0, reach, 0, total * (1 - tree.slack), total * nodes.FAINT * tree.slack, 1
        return tree

    def _exchange(self) -> None:
        """Improve each leader by exchanging one column at a time, so that the bounds bite from the start."""
        bars, count = self._leaders.bars, len(self._kept)
        for size in range(SWEPT + 1, min(self._rank, LARGEST_EXCHANGED) + 1):
            before = math.inf
            while 0 < bars[size] < before:
                before = bars[size]
                for member in self._leaders.subsets[size, :size].tolist():
                    is_fixed = np.zeros(count, bool)
                    is_fixed[self._leaders.subsets[size, :size]], is_fixed[member] = True, False
                    self._table.listed[:count] = np.argsort(~is_fixed, kind="stable")
                    extend(self._table, self._leaders, int(is_fixed.sum()), size)

    def _require_end(self, done: float, most_seconds: float) -> None:
        """Estimate the whole work from random paths down the tree, and refuse if it is too much."""
        if most_seconds == math.inf:
            return
        rng, tree, count = np.random.default_rng(0), self._tree(), len(self._kept)
        samples = int(np.clip(done / (10 * self._rank * count**2), 8, SAMPLES))
        paths = [self._walk(self._rooted(tree), ROOT, math.inf, rng.random(self._rank))[1] for _ in range(samples)]
        if (seconds := max(done, float(np.mean(paths))) / SECOND) > most_seconds:
            raise ValueError(
                f"an exact search for {self._sizes[-1]} of {self._all:,} columns would take about {seconds:.2g} s, and "
                f"the limit is {most_seconds:g} s; choose a smaller size or fewer columns, or use stepwise selection"
            )

    def _subset(self, size: int) -> Indices:
        """Return the leader. Past the rank nothing fits better, so any other columns fill it up."""
        useful = min(size, self._rank)
        found = self._kept[self._leaders.subsets[useful, :useful]]
        if useful < size:
            found = np.append(found, np.setdiff1d(np.arange(self._all), found)[: size - useful])
        return np.sort(found)

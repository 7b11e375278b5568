"""The method `transition-matrix`: a Markov chain's probabilities, from sliding counts."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.random import Generator

from molgauge.catalog.markov import paths
from molgauge.catalog.markov.transition_laws import LAWS
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args
from molgauge.declare.files import FileInput
from molgauge.declare.implementation import Implementation, peer
from molgauge.declare.inputs import Domain
from molgauge.declare.judge import Judge
from molgauge.declare.method import Method, Workload
from molgauge.declare.shrinking import Fails, fewer_rows, smallest_count
from molgauge.declare.symmetry import Changed
from molgauge.reference.arrays import Indices
from molgauge.reference.markov import transition_matrix as reference
from molgauge.tools.markov.transitions import SUFFIXES, read_states


def _variations(rng: Generator, domain: Domain, states: Indices, n: int, lag: int) -> Iterator[tuple[str, Args]]:
    middle = np.arange(len(states)) == len(states) // 2
    yield "one state changed", ((states + middle) % n, n, lag)
    yield "a new lag", paths.placed(domain, states, n, lag + 1)


def _disguise(rng: Generator, domain: Domain, states: Indices, n: int, lag: int) -> Changed:
    names = rng.permutation(n)
    return Changed((names[states], n, lag), "with the states renamed", lambda matrix: matrix[np.ix_(names, names)])


def _shrink(args: Args, still_fails: Fails, worst: int) -> None:
    def fails(args: Args) -> bool:
        return bool(len(args[0]) > args[2] and args[0].max() < args[1]) and still_fails(args)

    smallest_count(fewer_rows(smallest_count(args, 2, fails), [0], fails), 1, fails)


def _workload(n_states: int, *sizes: int) -> Workload:
    return Workload(
        f"a path through {n_states:,} states that stays put half the time, at lag 1",
        lambda steps: (paths.hopping(np.random.default_rng(0), n_states, steps, 0.5), n_states, 1),
        sizes,
    )


def _from_file(path: Path) -> Args:
    names, states = np.unique(read_states(path), return_inverse=True)
    return states, len(names), 1


transition_matrix = Method(
    "transition-matrix",
    "Transition probabilities of a Markov chain, from sliding counts. A state that is never left stays put",
    reference=reference.transition_matrix,
    shape=lambda states, n_states, lag: (n_states, n_states),
    inputs=paths.KINDS,
    degenerate=lambda states, n_states, lag: len(states) <= lag,
    laws=LAWS,
    variations=_variations,
    disguise=_disguise,
    shrink=_shrink,
    label=lambda index, states, n_states, lag: f"from {index // n_states} to {index % n_states}",
    classes={"exact": Judge},
    workloads={"few": _workload(10, 1_000, 100_000, 10_000_000), "many": _workload(1_000, 10_000_000)},
    files=FileInput(SUFFIXES, _from_file),
    starter=Implementation("starter", "molgauge.catalog.markov.starters.transition_matrix:transition_matrix"),
    implementations=(
        Implementation("cpu", "molgauge.implementations.markov.cpu_transitions:transition_matrix", role="tuned"),
        Implementation("reference", "molgauge.reference.markov.transition_matrix:transition_matrix", role="plain"),
        peer("deeptime", "molgauge.implementations.markov.peers.deeptime:transition_matrix", Accuracy()),
    ),
    item="step",
    synonyms={
        "states": ("dtraj", "path", "sequence", "trajectory"),
        "n_states": ("n", "nstates", "num_states"),
        "lag": ("lagtime", "tau"),
    },
)

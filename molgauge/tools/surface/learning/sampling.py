"""Random parts of a corpus. The draws are fixed, so that no seed changes the data."""

import numpy as np

from molgauge.tools.surface.learning.corpus import Corpus


def about(corpus: Corpus, atoms: float) -> Corpus:
    """Return structures with just over so many atoms, if there are enough. A larger sample holds a smaller."""
    order = np.random.default_rng(0).permutation(len(corpus))
    return corpus.subset(order[: 1 + np.searchsorted(np.cumsum(corpus.atoms[order]), atoms)])


def unrelated(corpus: Corpus, count: int) -> Corpus:
    """Return so many structures, each from another group, if there are enough."""
    order = np.random.default_rng(0).permutation(len(corpus))
    return corpus.subset(order[np.sort(np.unique(corpus.groups[order], return_index=True)[1])[:count]])

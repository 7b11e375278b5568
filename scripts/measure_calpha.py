"""Score the Cα model and the plain regression on structure files, and on the bundled chains: whole, and unfolded.

Usage: python scripts/measure_calpha.py PREPARED_CORPUS FILE...

The corpus is the one that the model was trained on. It only says what has a relative in training.
"""

import sys
import time
from pathlib import Path

import numpy as np
from tabulate import tabulate

from molgauge.implementations.surface import calpha
from molgauge.reference.surface import residues
from molgauge.tools.surface.learning.corpus import Corpus, bundled_corpus
from molgauge.tools.surface.learning.examples import Example
from molgauge.tools.surface.learning.groups import sequences
from molgauge.tools.surface.learning.homology import families
from molgauge.tools.surface.learning.scoring import scores_of
from molgauge.tools.surface.unfolding import unfolded


def chains(example: Example) -> list[bytes]:
    return [codes for codes, _ in sequences(example)]


files, bundled = [Example.of_file(Path(name)).amino_acids() for name in sys.argv[2:]], list(bundled_corpus())
trained = [each for example in Corpus.open(Path(sys.argv[1])).split().train for each in chains(example)]
distinct = sorted({*trained, *(each for example in files + bundled for each in chains(example))})
family = dict(zip(distinct, families(distinct).tolist(), strict=True))
known = {family[each] for each in trained}


def related(example: Example) -> list[bool]:
    return [family[each] in known for each in chains(example)]


strangers = [example for example in bundled if not any(related(example))]
sets = {example.name: [example] for example in files} | {
    "bundled, with relatives": [example for example in bundled if example not in strangers],
    "bundled, without": strangers,
    "the same, unfolded": [example.moved(unfolded(example, 1.0, 0)) for example in strangers],
}
rows = []
for name, examples in sets.items():
    traces, flags = [example.trace() for example in examples], np.hstack([related(each) for each in examples])
    count, row = sum(len(trace.areas) for trace in traces), []
    for areas in calpha.areas, residues.areas:
        started = time.process_time()
        scores = scores_of((areas(xyz, types), exact) for xyz, types, exact in traces)
        row += [scores["mae"], scores["protein_error"], scores["protein_bias"]]
        row += [1e6 * (time.process_time() - started) / count]
    rows.append([name, count, f"{flags.sum()} of {len(flags)}", *row])
columns = [f"{who} {what}" for who in ("model", "plain") for what in ("MAE", "total %", "bias %", "µs/residue")]
print(tabulate(rows, ["", "residues", "chains with relatives", *columns], floatfmt=".2f"))

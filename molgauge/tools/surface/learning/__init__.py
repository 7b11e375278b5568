"""Learning surface areas from exact labels.

    examples   one structure with its labels, and its view as a Cα trace
    corpus     many of them, on disk: `prepared`, `bundled_corpus`, `Corpus.split`
    groups     which structures are relatives, from a table or by `homology`
    model      what a model supplies: subclass `Model`
    trainer    `train`, the same for every model; `checkpoint` holds its state
    scoring    errors on held-out structures
    card       the model card

The first three need no PyTorch. Weights are stored by `molgauge.formats.weights`.
"""

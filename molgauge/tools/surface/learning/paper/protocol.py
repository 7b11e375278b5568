"""The paper's figures for training, and its schedule. `done` runs from 0 to 1 over the training, however long it is."""

WIDTHS = (1000, 500, 240, 120, 60, 30, 10)
EPOCHS = 100
ATOMS_IN_BATCH, RESIDUES_IN_BATCH = 1000, 100
REACH = 18.0  # Å, between Cα atoms
EMBEDDING = 20
LAYERS_WITH_DROPOUT = 5


def rate(done: float) -> float:
    """Return the learning rate, which falls by 0.95 for each of 50 epochs, and then by 0.85.

    >>> f"{rate(0):.3g} {rate(0.5):.3g} {rate(1):.3g}"
    '0.001 7.69e-05 2.68e-08'
    """
    epoch = min(int(done * EPOCHS), EPOCHS - 1)
    return 1e-3 * 0.95 ** min(epoch, 50) * 0.85 ** max(epoch - 50, 0)


def share_of_sum(done: float) -> float:
    """Return p_sum, which rises to 1 as the rate falls. p_single is the rest. The paper gives only the trend."""
    return rate(1) / rate(done)

import numpy as np

from molgauge.implementations.surface.cpu import driver


def soil(monkeypatch, word):
    """Fill the kernel's scratch memory with a word from now on. Return a list that gains the columns beside each."""
    allocate, guards = driver.allocate, []

    def soiled(capacity):
        columns, rows = allocate(capacity).shape
        memory = np.full((columns + 2, rows), word, np.int32)
        guards.append(memory[:: columns + 1])
        return memory[1:-1].view(np.float32)

    monkeypatch.setattr(driver, "allocate", soiled)
    monkeypatch.setattr(driver, "FIRST_CAPACITY", 0)
    return guards

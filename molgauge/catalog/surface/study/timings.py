"""Processor times on one thread. The contenders take turns in one process, so a busy machine slows them alike."""

import time
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd
import torch

from molgauge.catalog.surface.molecules import assembly
from molgauge.catalog.surface.study.names import (
    DESCRIPTOR,
    KERNEL,
    NETWORK,
    PLAIN,
    PLAIN_DESCRIPTOR,
    STAND_IN,
    VORONOTA,
)
from molgauge.formats.proteins import bundled_proteins
from molgauge.implementations.surface import cpu
from molgauge.implementations.surface.cpu.descriptor import descriptors
from molgauge.reference.surface import descriptor, exact
from molgauge.tools.surface.learning.examples import PROBE

SHORTEST_TURN = 0.02  # s
PLAIN_AT = 1000  # atoms: the one size at which plain code is timed


def timings(model: Any, network: torch.nn.Module, sizes: Sequence[int], rounds: int) -> pd.DataFrame:
    """Return the seconds of a call, with a column for each contender and a row for each round and size."""
    contenders: dict[str, Callable[..., Any]] = {
        NETWORK: partial(model.areas, network.cpu()),
        DESCRIPTOR: partial(descriptors, probe=PROBE, threads=1),
        KERNEL: partial(cpu.areas, probe=PROBE, threads=1),
    }
    if not VORONOTA.missing(None):
        from molgauge.implementations.surface.peers import voronota_lt

        contenders[STAND_IN] = partial(voronota_lt.areas, probe=PROBE)
    plain = {PLAIN: partial(exact.areas, probe=PROBE), PLAIN_DESCRIPTOR: partial(descriptor.descriptors, probe=PROBE)}
    inputs = {atoms: assembly(bundled_proteins(), atoms) for atoms in sizes}
    threads, rows = torch.get_num_threads(), []
    torch.set_num_threads(1)
    try:
        for function in contenders.values():  # compiling is not timed
            function(*inputs[sizes[0]])
        for turn in range(rounds):
            for atoms, args in inputs.items():
                taking = contenders | plain if atoms == PLAIN_AT else contenders
                rows.append({"round": turn, "atoms": atoms} | {name: _seconds(f, args) for name, f in taking.items()})
    finally:
        torch.set_num_threads(threads)
    return pd.DataFrame(rows)


def _seconds(function: Callable[..., Any], args: tuple) -> float:
    timer = timeit.Timer(partial(function, *args), timer=time.process_time)  # which keeps garbage collection out
    taken, calls = 0.0, 0
    while taken < SHORTEST_TURN:
        taken, calls = taken + timer.timeit(1), calls + 1
    return taken / calls

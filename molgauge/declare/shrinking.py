"""Steps from which a method builds its search for a simpler failing input.

Each takes `fails`, which tries an input. The harness keeps the last input that failed, and ends the search when its
time is up.
"""

from collections.abc import Callable, Sequence

import numpy as np

from molgauge.declare.arguments import Args

Fails = Callable[[Args], bool]


def with_rows(args: Args, positions: Sequence[int], rows: np.ndarray) -> Args:
    """Keep only `rows` of the arguments at `positions`."""
    return tuple(argument[rows] if position in positions else argument for position, argument in enumerate(args))


def fewer_rows(args: Args, positions: Sequence[int], fails: Fails) -> Args:
    """Drop ever smaller runs of rows, until no single row can go."""
    run = max(len(args[positions[0]]) // 2, 1)
    while True:
        before = end = len(args[positions[0]])
        while end > 0:
            start = max(end - run, 0)
            smaller = with_rows(args, positions, np.r_[:start, end : len(args[positions[0]])])
            if fails(smaller):
                args = smaller
            end = start
        if run == 1 and len(args[positions[0]]) == before:
            return args
        run = max(run // 2, 1)


def first_failing(args: Args, position: int, values: Sequence[object], fails: Fails) -> Args:
    """Put in the first of `values` that still fails, stopping at one that the argument already has."""
    for value in values:
        if np.array_equal(np.asarray(value), args[position]):
            break
        simpler = (*args[:position], value, *args[position + 1 :])
        if fails(simpler):
            return simpler
    return args


def smallest_count(args: Args, position: int, fails: Fails) -> Args:
    """Lower a whole number as far as still fails: first to a small value, and then by ever smaller steps."""
    args = first_failing(args, position, range(1, min(args[position], 5)), fails)
    step = args[position] // 2
    while step:
        lower = first_failing(args, position, [args[position] - step], fails) if args[position] > step else args
        args, step = lower, step // 2 if lower is args else step
    return args


def rounder_numbers(args: Args, fails: Fails, positions: Sequence[int] | None = None) -> Args:
    """Round each argument, or those at `positions`, to as few decimals as still fail."""
    for position in range(len(args)) if positions is None else positions:
        rounded = [np.round(args[position], decimals) + 0.0 for decimals in (0, 1, 2, 3, 4, 6, 9)]
        args = first_failing(args, position, [value if value.ndim else value.item() for value in rounded], fails)
    return args

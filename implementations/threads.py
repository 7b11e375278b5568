"""Threads for kernels that release the GIL. They last for one call, so forking and concurrent callers are safe."""

import operator
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Task = TypeVar("Task")


def thread_count(requested: int | None = None) -> int:
    """Return the number requested, or else NUMBA_NUM_THREADS, or else the number of cores this process may use."""
    if requested is not None:
        if operator.index(requested) < 1:
            raise ValueError(f"threads is {requested}; it must be 1 or more")
        return operator.index(requested)
    if setting := os.environ.get("NUMBA_NUM_THREADS", "").strip():
        if not setting.isdecimal() or int(setting) < 1:
            raise ValueError(f"NUMBA_NUM_THREADS is {setting!r}; it must be a whole number, 1 or more")
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share(work: Callable[[Iterator[Task]], None], tasks: Iterable[Task], threads: int) -> None:
    """Call `work` on each of the threads, this one included, with an iterator that takes the next task still free."""
    if threads == 1:
        work(iter(tasks))
        return
    waiting = deque(tasks)

    def take() -> Iterator[Task]:
        while True:
            try:
                yield waiting.popleft()
            except IndexError:
                return

    def run() -> None:
        try:
            work(take())
        finally:
            waiting.clear()  # after an error or an interrupt, the other threads stop too

    with ThreadPoolExecutor(threads - 1, thread_name_prefix="molgauge") as pool:
        others = [pool.submit(run) for _ in range(threads - 1)]
        run()
        for other in others:
            other.result()

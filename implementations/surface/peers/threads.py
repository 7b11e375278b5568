"""The number of threads to give a peer that takes one."""

import os


def thread_count() -> int:
    """Return OMP_NUM_THREADS (its outermost level, if it is a list), or else the number of usable cores."""
    if requested := os.environ.get("OMP_NUM_THREADS"):
        return int(requested.split(",")[0])
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

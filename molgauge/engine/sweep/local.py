"""A pool of workers on this machine."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue

from molgauge.engine.sweep.hand import Answered, Order
from molgauge.engine.sweep.lane import Lane
from molgauge.engine.sweep.sources import Source
from molgauge.engine.worker import usable_cores

BATCH_SECONDS = 0.15  # which hides the cost of asking, and is little to do again after a crash


class LocalPool:
    most_in_batch = 40

    def __init__(self, order: Order, files: int, jobs: int | None) -> None:
        cores = jobs or len(usable_cores())
        count = max(1, min(cores, files))
        self._lanes = [Lane(order, threads=cores // count) for _ in range(count)]
        self._free: SimpleQueue[Lane] = SimpleQueue()
        for lane in self._lanes:
            self._free.put(lane)
        self._threads = ThreadPoolExecutor(count, thread_name_prefix="molgauge")

    def workers(self) -> int:
        return len(self._lanes)

    def submit(self, sources: Sequence[Source]) -> "Future[Answered]":
        return self._threads.submit(self._answer, sources)

    def collect(self, future: "Future[Answered]") -> Answered:
        return future.result()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for lane in self._lanes:
            lane.abandon()
        self._threads.shutdown()
        for lane in self._lanes:
            lane.close()

    def _answer(self, sources: Sequence[Source]) -> Answered:
        lane = self._free.get()
        try:
            return lane.answer(sources, BATCH_SECONDS)
        finally:
            self._free.put(lane)

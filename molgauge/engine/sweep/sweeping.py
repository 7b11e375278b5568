"""Hands files to a pool, and gives their outcomes back in the order of the files."""

import heapq
import importlib.util
import sys
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, redirect_stdout
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from molgauge.declare.errors import UsageError
from molgauge.declare.study_fields import is_whole
from molgauge.engine.sweep.outcomes import IN_MEMORY, Job, Outcome, bad, outcome_of
from molgauge.engine.sweep.scratch import Scratch
from molgauge.engine.sweep.sources import Source

if TYPE_CHECKING:
    from molgauge.engine.sweep.hand import Answered
    from molgauge.engine.sweep.journal import Journal

Progress = Callable[[str, float], None]

MOST_HELD = 64 << 20  # bytes of outcomes that wait for an earlier file's
BYTES_FOR_OUTCOME = 2000
TICK_SECONDS = 0.5


@dataclass(frozen=True)
class Where:
    """Where a sweep runs."""

    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and not (is_whole(self.jobs, 1) and self.jobs <= 1024):
            raise UsageError(f"jobs must be a whole number from 1 to 1024, not {self.jobs!r}")
        if self.scheduler is not None:
            if self.jobs is not None:
                raise UsageError("give jobs or scheduler, not both: a cluster has its own number of workers")
            if not (isinstance(self.scheduler, str) and self.scheduler):
                raise UsageError(f"a scheduler is an address, as in tcp://HOST:8786, not {self.scheduler!r}")
            if importlib.util.find_spec("distributed") is None:
                raise UsageError('a scheduler needs Dask, which is not installed: pip install "dask[distributed]"')


class Pool(Protocol):
    most_in_batch: int

    def workers(self) -> int: ...

    def submit(self, sources: Sequence[Source]) -> "Future[Answered]": ...

    def collect(self, future: "Future[Answered]") -> "Answered": ...

    def close(self) -> None: ...


def swept_here(job: Job, sources: Sequence[Source]) -> Generator[Outcome, None, None]:
    """Answer in this process, which is quickest for a file or two, and guards against nothing."""
    with closing(Scratch()) as scratch, closing(job):
        for source in sources:
            if source.problem:
                yield bad(source.name, source.problem)
                continue
            with redirect_stdout(sys.stderr):
                outcome = outcome_of(job, source.name, scratch.folder)
            yield outcome
            outcome.discard()


def swept(
    job: bytes,
    limit: tuple[float, float],
    sources: Sequence[Source],
    where: Where,
    journal: "Journal",
    progress: Progress,
) -> Generator[Outcome, None, None]:
    """Answer in workers, with a pickled job. The limit on a file is in seconds, and further seconds for each byte."""
    from molgauge.engine.sweep.lane import new_order
    from molgauge.engine.sweep.local import LocalPool

    to_do = [index for index, source in enumerate(sources) if not (source.problem or source in journal)]
    pool: Pool
    if where.scheduler:
        from molgauge.engine.sweep.cluster import ClusterPool

        pool = ClusterPool(new_order(job, *limit), where.scheduler)
    else:
        pool = LocalPool(new_order(job, *limit), len(to_do), where.jobs)
    with closing(pool):
        dispatch = _Dispatch(pool, sources, to_do, journal, progress)
        for index, source in enumerate(sources):
            if source.problem:
                yield bad(source.name, source.problem)
            elif source in journal:
                yield journal.outcome(source)
            else:
                yield (outcome := dispatch.outcome(index))
                outcome.discard()


class _Dispatch:
    def __init__(
        self, pool: Pool, sources: Sequence[Source], to_do: list[int], journal: "Journal", progress: Progress
    ) -> None:
        self._pool, self._sources, self._journal, self._progress = pool, sources, journal, progress
        self._waiting = to_do  # a heap, so that files handed back are the next to go out
        self._running: dict[Future[Answered], list[int]] = {}
        self._ready: dict[int, Outcome] = {}
        self._held, self._done = 0, len(sources) - len(to_do)

    def outcome(self, index: int) -> Outcome:
        while index not in self._ready:
            workers = self._pool.workers()
            self._submit(workers, index)
            activity = f"{self._done:,} of {len(self._sources):,} files" + ", and no worker yet" * (not workers)
            self._progress(activity, self._done / len(self._sources))
            if not self._running:
                time.sleep(TICK_SECONDS)
            for future in wait(self._running, TICK_SECONDS, FIRST_COMPLETED).done:
                self._collect(future)
        self._held -= _weight(self._ready[index])
        return self._ready.pop(index)

    def _submit(self, workers: int, needed: int) -> None:
        """Keep a second batch waiting for each worker. Batches shrink towards the end, so that all finish together."""
        while self._waiting and len(self._running) < 2 * workers:
            if self._held > MOST_HELD and self._waiting[0] != needed:
                return
            count = max(1, min(self._pool.most_in_batch, len(self._waiting) // (2 * workers)))
            batch = [heapq.heappop(self._waiting) for _ in range(count)]
            self._running[self._pool.submit([self._sources[index] for index in batch])] = batch

    def _collect(self, future: "Future[Answered]") -> None:
        batch = self._running.pop(future)
        outcomes, used = self._pool.collect(future)
        self._journal.depend_on(used)
        for position, index in enumerate(batch):
            if outcome := outcomes.get(position):
                self._journal.keep(self._sources[index], outcome)
                self._ready[index] = outcome
                self._held += _weight(outcome)
                self._done += 1
            else:
                heapq.heappush(self._waiting, index)


def _weight(outcome: Outcome) -> int:
    return BYTES_FOR_OUTCOME + (outcome.size if isinstance(outcome.output, bytes) else IN_MEMORY)

"""A pool of workers on a Dask cluster. Each Dask thread drives a lane, so that no file can take a Dask worker down."""

import functools
import logging
import secrets
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager

from distributed import Client, KilledWorker
from distributed.utils import silence_logging_cmgr

from molgauge.declare.blame import described
from molgauge.declare.errors import UsageError
from molgauge.engine.sweep.hand import Answered, Order
from molgauge.engine.sweep.lane import Lane
from molgauge.engine.sweep.sources import Source

BATCH_SECONDS, CONNECT_SECONDS, RECOUNT_SECONDS = 1.0, 10.0, 2.0
IDLE_SECONDS = 10.0  # after which a lane is closed, since its client may have been killed
MOST_LOSSES = 3  # batches in a row, each of which Dask has already tried on several workers


class ClusterPool:
    most_in_batch = 128

    def __init__(self, order: Order, address: str) -> None:
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"no Dask scheduler answers at {address}: {error}") from None
        self._executor = self._client.get_executor(pure=False)
        self._order, self._address, self._token = order, address, secrets.token_hex(8)
        self._workers, self._counted, self._losses = 0, -RECOUNT_SECONDS, 0

    def workers(self) -> int:
        if time.monotonic() - self._counted > RECOUNT_SECONDS:
            with self._explained():
                self._workers, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return self._workers

    def submit(self, sources: Sequence[Source]) -> "Future[Answered]":
        with self._explained():
            # Bound beforehand, or Dask would search the arguments for tasks.
            return self._executor.submit(functools.partial(answer_files, self._token, self._order, sources))

    def collect(self, future: "Future[Answered]") -> Answered:
        with self._explained():
            try:
                answered, self._losses = future.result(), 0
            except KilledWorker:
                self._losses += 1
                if self._losses >= MOST_LOSSES:
                    raise
                return Answered({}, set())
        return answered

    def close(self) -> None:
        with silence_logging_cmgr(logging.CRITICAL):  # after losing its scheduler, it logs tracebacks
            self._client.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except (Exception, CancelledError) as error:
            if self._client.status != "running" or isinstance(error, CancelledError):
                raise UsageError(f"the Dask scheduler at {self._address} was lost") from None
            raise UsageError(f"the Dask cluster at {self._address} failed: {described(error)}") from None


_idle: dict[Lane, tuple[str, threading.Timer]] = {}  # on a Dask worker, each with the token of its sweep
_lock = threading.Lock()


def answer_files(token: str, order: Order, sources: Sequence[Source]) -> Answered:
    with _lock:
        if lane := next((lane for lane, (its, _) in _idle.items() if its == token), None):
            _idle.pop(lane)[1].cancel()
    lane = lane or Lane(order)
    try:
        outcomes, used = lane.answer(sources, BATCH_SECONDS)
        whole = {place: each._replace(output=b"".join(each.chunks())) for place, each in outcomes.items()}
        for outcome in outcomes.values():
            outcome.discard()
        return Answered(whole, used)
    finally:
        timer = threading.Timer(IDLE_SECONDS, _retire, [lane])
        timer.daemon = True
        with _lock:
            _idle[lane] = token, timer
        timer.start()


def _retire(lane: Lane) -> None:
    with _lock:
        is_idle = _idle.pop(lane, None)
    if is_idle:
        lane.close()

"""One worker process of a sweep, from the outside. A file that kills or hangs it is a bad file, and costs no other."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from molgauge import __version__
from molgauge.declare.defaults import compile_seconds
from molgauge.declare.errors import UsageError
from molgauge.engine.sweep import hand
from molgauge.engine.sweep.hand import Answered, Order
from molgauge.engine.sweep.outcomes import bad
from molgauge.engine.sweep.scratch import Scratch
from molgauge.engine.sweep.sources import Source
from molgauge.engine.worker import Mishap, Worker

LOADING_SECONDS, POLL_SECONDS = 300.0, 0.25


def new_order(job: bytes, seconds: float, seconds_per_byte: float) -> Order:
    folders = [str(Path(folder).absolute()) for folder in sys.path]
    own = [folder for folder in folders if not folder.startswith((sys.prefix + os.sep, sys.base_prefix + "/lib"))]
    return Order(job, str(Path.cwd()), own, __version__, seconds, seconds_per_byte)


class Lane:
    def __init__(self, order: Order, threads: int = 1) -> None:
        self._order, self._threads = order, threads
        self._scratch = Scratch()
        self._worker: Worker | None = None
        self._abandoned = False

    def answer(self, sources: Sequence[Source], seconds: float) -> Answered:
        """Answer as many of the files as can be started within `seconds`."""
        try:
            return self._ask(sources, seconds)
        except Mishap as mishap:
            position, cause = min(self._marker.read_bytes()[0], len(sources) - 1), mishap
        if cause.manner in ("crash", "exit"):  # it may have been killed from outside
            try:
                again = self._ask([sources[position]], seconds)
                return Answered({position: again.outcomes[0]}, again.used)
            except Mishap as mishap:
                cause = mishap
        return Answered({position: bad(sources[position].name, f"its worker {cause.summary}")}, set())

    def abandon(self) -> None:
        """From another thread, make `answer` end at once."""
        self._abandoned = True
        if self._worker is not None:
            self._worker.kill()

    def close(self) -> None:
        if self._worker is not None:
            self._worker.close()
        self._scratch.close()

    @property
    def _marker(self) -> Path:
        """A file whose one byte says which file of the batch is being answered."""
        return Path(self._scratch.folder(), "position")

    def _ask(self, sources: Sequence[Source], seconds: float) -> Answered:
        order, extra = self._order, 0.0
        if self._worker is None or not self._worker.alive:
            self._start()
            sources, extra = sources[:1], compile_seconds(order.seconds)
        assert self._worker
        limit = order.seconds + extra + order.seconds_per_byte * max(source.size for source in sources)
        names = [source.name for source in sources]
        try:
            return self._worker.ask("call", hand.answer, names, min(seconds, limit / 50), seconds=limit)
        except Mishap as mishap:
            if mishap.manner == "usage":
                raise UsageError(mishap.summary) from None
            self._worker.close()
            raise

    def _start(self) -> None:
        self._marker.write_bytes(b"\0")
        self._worker = Worker(threads=self._threads, scratch=self._scratch.folder(), poll_seconds=POLL_SECONDS)
        if self._abandoned:
            self._worker.kill()
        try:
            self._worker.ask("call", hand.begin, self._order, self._marker, seconds=LOADING_SECONDS)
        except Mishap as mishap:
            if mishap.manner == "crash":
                raise
            lead = "" if mishap.manner == "usage" else "a worker could not load its job: it "
            raise UsageError(f"{lead}{mishap.summary}\n{mishap.detail}".strip()) from None

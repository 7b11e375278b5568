"""Progress on standard error: a bar in a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from molgauge.report.text import printable

SECONDS_BETWEEN_LINES = 5.0
QUIET_SECONDS = 2.0

Report = Callable[[str, float | None], None]


@contextmanager
def shown(wanted: bool) -> Iterator[Report]:
    """Give a function to call with what is being done, and the fraction of the work behind, if that is known."""
    if not wanted:
        yield lambda activity, done: None
    elif sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        columns = (
            BarColumn(20),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False),
        )
        with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=2) as bar:
            task = bar.add_task("starting", total=1)

            def draw(activity: str, done: float | None) -> None:
                bar.tasks[0].total = None if done is None else 1
                bar.update(task, description=printable(activity), completed=done)

            yield draw
    else:
        last = -SECONDS_BETWEEN_LINES

        def log(activity: str, done: float | None) -> None:
            nonlocal last
            if time.monotonic() - last >= SECONDS_BETWEEN_LINES:
                last = time.monotonic()
                print("[ ...]" if done is None else f"[{done:4.0%}]", printable(activity), file=sys.stderr, flush=True)

        yield log


class ShownIfSlow:
    """Shows nothing, and imports nothing, for work that is soon over."""

    def __init__(self, wanted: bool) -> None:
        self._wanted, self._stack = wanted, ExitStack()
        self._show: Report | None = None
        self._started = time.monotonic()

    def __call__(self, activity: str, done: float | None) -> None:
        if time.monotonic() - self._started > QUIET_SECONDS:
            self._show = self._show or self._stack.enter_context(shown(self._wanted))
            self._show(activity, done)

    def close(self) -> None:
        """Take the bar away. It comes back if the work that follows is slow too."""
        self._stack.close()
        self._show, self._started = None, time.monotonic()

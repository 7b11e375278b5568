"""Progress on standard error: a bar in a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from molgauge.report.text import printable

SECONDS_BETWEEN_LINES = 5.0
QUIET_SECONDS = 2.0


@contextmanager
def shown(wanted: bool) -> Iterator[Callable[[str, float], None]]:
    """Give a function to call with what is being done, and the fraction of the work behind."""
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
            yield lambda activity, done: bar.update(task, description=printable(activity), completed=done)
    else:
        last = -SECONDS_BETWEEN_LINES

        def log(activity: str, done: float) -> None:
            nonlocal last
            if time.monotonic() - last >= SECONDS_BETWEEN_LINES:
                last = time.monotonic()
                print(f"[{done:4.0%}] {printable(activity)}", file=sys.stderr, flush=True)

        yield log


@contextmanager
def shown_if_slow(wanted: bool) -> Iterator[Callable[[str, float], None]]:
    """Show nothing, and import nothing, for work that is soon over."""
    started, show = time.monotonic(), None
    with ExitStack() as stack:

        def report(activity: str, done: float) -> None:
            nonlocal show
            if time.monotonic() - started > QUIET_SECONDS:
                show = show or stack.enter_context(shown(wanted))
                show(activity, done)

        yield report

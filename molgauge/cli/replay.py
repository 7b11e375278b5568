"""`molgauge replay`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import molgauge
from molgauge.cli import options


def replay(
    file: Annotated[Path, Argument(metavar="FILE", help="A saved failure, or a whole record.")],
    target: Annotated[str | None, Argument(metavar="[TARGET]", help="Default: the one that failed.")] = None,
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="Default: the limit that it had.")] = None,
    json_file: options.JsonFile = None,
) -> None:
    """Repeat a saved failure in a fresh worker.

    The exit status is 1 while it still fails, and 0 once it is fixed.
    """
    from molgauge.cli.finish import finish

    finish(molgauge.replay(file, target, timeout=timeout, progress=True), json_file)

"""`molgauge compare`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import molgauge
from molgauge.cli import options
from molgauge.declare.defaults import BUDGET, THRESHOLD, TIMEOUT

Names = list[str] | None


def compare(
    base: Annotated[str, Argument(metavar="BASE", help="A commit, branch or tag.")],
    head: Annotated[str | None, Argument(metavar="[HEAD]", help="Default: the working tree.")] = None,
    threshold: Annotated[float, Option(metavar="PERCENT", help="The slowdown that fails.")] = THRESHOLD,
    only: Annotated[Names, Option(metavar="NAME", help="Compare just this method, implementation or study.")] = None,
    accept: Annotated[Names, Option(metavar="NAME", help="Let a change through, by the name that it is shown.")] = None,
    require: Annotated[Names, Option(metavar="NAME", help="Fail if this, or all on this device, cannot run.")] = None,
    budget: Annotated[float, Option(metavar="SECONDS", help="The most time for timing one implementation.")] = BUDGET,
    threads: options.Threads = 1,
    seed: Annotated[int, Option(metavar="S", help="Draw other inputs.")] = 0,
    timeout: options.Timeout = TIMEOUT,
    json_file: options.JsonFile = None,
    markdown_file: Annotated[
        Path | None,
        Option("--markdown", metavar="FILE", callback=options.writable, help="Save a summary for a pull request."),
    ] = None,
) -> None:
    """Find out whether a change made anything slower, wrong or less accurate.

    Both revisions are copied out of git, and run in turns on the same inputs. The exit status is 1 if something got
    worse, 0 if nothing did or the machine is too noisy to tell, and 2 if nothing was measured.
    """
    from molgauge.atomic import write_atomically
    from molgauge.cli.finish import saving

    record = molgauge.compare(
        base,
        head,
        threshold=threshold,
        only=only or (),
        accept=accept or (),
        require=require or (),
        budget=budget,
        threads=threads,
        seed=seed,
        timeout=timeout,
        progress=True,
    )
    print(molgauge.summary(record))
    with saving():
        if json_file:
            record.save(json_file)
        if markdown_file:
            from molgauge.report.pages.comparisons import pull_request_text

            write_atomically(markdown_file, pull_request_text(record))
    raise Exit(record.exit_status)

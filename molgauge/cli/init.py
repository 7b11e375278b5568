"""`molgauge init`."""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def init(
    what: Annotated[str, Argument(metavar="METHOD|study|workflow|asv", help="What to start, such as sasa.")],
    wheel: Annotated[bool, Option("--wheel", help="Let CI install a copy of molgauge kept in the project.")] = False,
) -> None:
    """Start an implementation or a study, with its declaration and a GitHub Actions workflow.

    Nothing is overwritten. `workflow` writes that alone, and `asv` sets up asv.
    """
    from molgauge.report.text import printable
    from molgauge.scaffold.init import planned

    plan = planned(what, Path.cwd(), wheel)
    plan.carry_out()
    for verb, files in ("wrote", plan.new), ("added to", plan.extended), ("kept", plan.kept):
        for file in files:
            print(printable(f"{verb} {os.path.relpath(file)}"))
    for note in plan.notes:
        print(printable(note), file=sys.stderr)
    if plan.next_command:
        move = f"cd {shlex.quote(os.path.relpath(plan.root))} && " * (plan.root != Path.cwd())
        print(printable(f"Next: {move}{plan.next_command}"), file=sys.stderr)

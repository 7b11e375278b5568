"""`molgauge check`."""

from typing import Annotated

from typer import Option

import molgauge
from molgauge.cli import options
from molgauge.declare.defaults import TIMEOUT


def check(
    method: options.MethodName,
    targets: options.Targets = None,
    points: options.Points = None,
    slices: options.Slices = None,
    tolerance: options.Tolerance = None,
    float32: options.Float32 = False,
    inputs: options.Inputs = None,
    input_only: Annotated[bool, Option("--input-only", help="Try the files, and no generated input.")] = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    seed: options.Seed = None,
    thorough: Annotated[bool, Option("--thorough", help="Try five times the inputs, the largest included.")] = False,
    timeout: options.Timeout = TIMEOUT,
    json_file: options.JsonFile = None,
    junit_file: options.JunitFile = None,
) -> None:
    """Find out whether an implementation is right.

    If it is not, show the smallest input that proves it. A target claims to be exact unless an accuracy flag says
    otherwise. The flags are never passed to it.
    """
    from molgauge.cli.finish import finish

    record = molgauge.check(
        method,
        *targets or (),
        points=points,
        slices=slices,
        tolerance=tolerance,
        float32=float32,
        inputs=inputs or None,
        input_only=input_only,
        jobs=jobs,
        scheduler=scheduler,
        seed=seed,
        thorough=thorough,
        timeout=timeout,
        progress=True,
    )
    finish(record, json_file, junit_file)

"""`molgauge bench`."""

from typing import Annotated

from typer import Option

import molgauge
from molgauge.cli import options
from molgauge.declare.defaults import TIMEOUT


def bench(
    method: options.MethodName,
    targets: options.Targets = None,
    points: options.Points = None,
    slices: options.Slices = None,
    tolerance: options.Tolerance = None,
    float32: options.Float32 = False,
    inputs: options.Inputs = None,
    threads: options.Threads = 1,
    alone: Annotated[bool, Option("--alone", help="Time no peers beside your own targets.")] = False,
    seed: options.Seed = None,
    timeout: options.Timeout = TIMEOUT,
    json_file: options.JsonFile = None,
) -> None:
    """Time implementations against each other.

    Each is checked first, and so is every answer that is timed. One that is wrong on a timed input gets no rank.
    """
    from molgauge.cli.finish import finish

    record = molgauge.bench(
        method,
        *targets or (),
        points=points,
        slices=slices,
        tolerance=tolerance,
        float32=float32,
        inputs=inputs or None,
        threads=threads,
        alone=alone,
        seed=seed,
        timeout=timeout,
        progress=True,
    )
    finish(record, json_file)

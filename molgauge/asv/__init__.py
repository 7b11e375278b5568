"""Tracks what a project declares over its commits, with asv (airspeed velocity).

`plugin` runs inside asv, and prepares each commit. `benchmarks` is what asv imports, in a new process for each number:
`planning` lists those numbers, and `measuring` and `studying` take them. `history` reads the results back.
"""

from molgauge.asv.benchmarks import suites

__all__ = ["suites"]

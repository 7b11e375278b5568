"""Defaults that the commands and the Python interface share."""

from pathlib import Path

TIMEOUT = 30.0  # seconds for one call
FILE_LIMIT = 120.0, 60e-6  # seconds for one of many files, and further seconds for each of its bytes
THRESHOLD = 5.0  # percent slower
BUDGET = 30.0  # seconds for timing one implementation in a comparison
FAILURES = Path(".molgauge", "failures")
SWEEPS = Path(".molgauge", "sweeps")
RESCUED_RECORD = Path(".molgauge", "unreported.json")


def compile_seconds(timeout: float) -> float:
    """A compile gets time of its own, which a short --timeout shortens but does not remove."""
    return min(max(2 * timeout, 15.0), 60.0)

"""Defaults that the commands and the Python interface share."""

from pathlib import Path

TIMEOUT = 30.0  # seconds for one call
THRESHOLD = 5.0  # percent slower
BUDGET = 30.0  # seconds for timing one implementation in a comparison
FAILURES = Path(".molgauge", "failures")
RESCUED_RECORD = Path(".molgauge", "unreported.json")

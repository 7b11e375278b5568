"""Defaults that the commands and the Python interface share."""

from pathlib import Path

TIMEOUT = 30.0  # seconds for one call
FAILURES = Path(".molgauge", "failures")
RESCUED_RECORD = Path(".molgauge", "unreported.json")

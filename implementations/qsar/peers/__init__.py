"""Adapters for other people's regressions and searches. Each only converts, and times the peer's own work alone."""

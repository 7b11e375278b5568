"""Tuned code, and adapters for other people's."""

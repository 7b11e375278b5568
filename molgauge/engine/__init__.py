"""Declarations in, records out. Knows no chemistry."""

"""A document in, one format out. Nothing here knows of records."""

"""`init`: the files that put a project under molgauge. Nothing that exists is overwritten."""

"""What `molgauge run` answers. Every run imports this, so it imports no method, and nothing that is slow to load."""

from molgauge.declare.runner import Runner

RUNNERS: tuple[Runner, ...] = ()

"""molgauge."""

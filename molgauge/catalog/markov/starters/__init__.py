"""What `molgauge init` copies into a project. Each file stands alone."""

"""One revision of a project, copied out of git, built, and run apart from every other copy of its code."""

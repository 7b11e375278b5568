"""The QSAR family: regression of activity on descriptors."""

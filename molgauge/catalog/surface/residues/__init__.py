"""The method `residue-sasa`."""

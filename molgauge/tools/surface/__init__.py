"""Tools for solvent-accessible surface area."""

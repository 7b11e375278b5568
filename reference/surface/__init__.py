"""References for solvent-accessible surface area."""

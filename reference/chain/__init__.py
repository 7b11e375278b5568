"""References for the size of chains, and for the models that are fitted to it."""

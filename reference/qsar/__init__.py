"""References for the models that relate activity to molecular descriptors."""

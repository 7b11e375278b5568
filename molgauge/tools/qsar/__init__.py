"""QSAR models as scikit-learn estimators, their diagnostics and their validation."""

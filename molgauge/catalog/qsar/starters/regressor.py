"""Ridge regression on columns that are scaled by the training rows alone. Replace it with your own."""

import numpy as np


def predict(x_train: np.ndarray, y_train: np.ndarray, x_test: np.ndarray) -> np.ndarray:
    """Fit `y_train[n]` to `x_train[n, m]`, and return a prediction for each row of `x_test[k, m]`."""
    if len(x_train) != len(y_train) or x_train.shape[1] != x_test.shape[1]:
        raise ValueError("x_train needs a row for each activity, and the same columns as x_test")
    if not all(np.isfinite(values).all() for values in (x_train, y_train, x_test)):
        raise ValueError("every value must be finite")
    mean, deviation = x_train.mean(axis=0), x_train.std(axis=0)
    deviation[deviation == 0] = 1
    scaled = (x_train - mean) / deviation
    coef = np.linalg.solve(scaled.T @ scaled + np.eye(len(mean)), scaled.T @ (y_train - y_train.mean()))
    return (x_test - mean) / deviation @ coef + y_train.mean()

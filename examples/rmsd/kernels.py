"""Two implementations of the method `rmsd`: one right, one not."""

import numpy as np


def quaternion(moving, fixed):
    """Horn's method: the best rotation's overlap is the largest eigenvalue of a symmetric 4 × 4 matrix."""
    moving, fixed = moving - moving.mean(axis=0), fixed - fixed.mean(axis=0)
    s = moving.T @ fixed
    twist = np.array([[s[1, 2] - s[2, 1], s[2, 0] - s[0, 2], s[0, 1] - s[1, 0]]])
    key = np.block([[np.trace(s), twist], [twist.T, s + s.T - np.trace(s) * np.eye(3)]])
    squares = np.sum(moving**2) + np.sum(fixed**2) - 2 * np.linalg.eigvalsh(key)[-1]
    return np.sqrt(max(squares, 0) / len(moving))


def without_reflection_correction(moving, fixed):
    """Wrong: it superposes a mirror image when that fits better."""
    moving, fixed = moving - moving.mean(axis=0), fixed - fixed.mean(axis=0)
    u, _, vt = np.linalg.svd(moving.T @ fixed)
    return np.sqrt(np.mean(np.sum((moving @ u @ vt - fixed) ** 2, axis=1)))

"""PLS and PCR, done soundly in several ways."""

import numpy as np

from tests.subjects import subject


def predicted(solve, x, y, components, x_new, scales=None):
    means, scales = x.mean(axis=0), x.std(axis=0) if scales is None else scales
    return y.mean() + (x_new - means) / scales @ solve((x - means) / scales, y - y.mean(), components)


def krylov(z, y, components):
    """PLS is least squares within the span of successive gradients."""
    basis, coef = np.empty((z.shape[1], 0), z.dtype), np.zeros(z.shape[1], z.dtype)
    for _ in range(components):
        basis = np.linalg.qr(np.c_[basis, (y - z @ coef) @ z])[0]
        coef = basis @ np.linalg.lstsq(z @ basis, y)[0]
    return coef


def nipals(z, y, components):
    weights, loadings, slopes = [], [], []
    for _ in range(components):
        if not (y @ z).any():
            break
        weights.append(y @ z / np.linalg.norm(y @ z))
        scores = z @ weights[-1]
        loadings.append(scores @ z / (scores @ scores))
        slopes.append(scores @ y / (scores @ scores))
        z, y = z - np.outer(scores, loadings[-1]), y - slopes[-1] * scores
    return np.linalg.solve(np.inner(loadings, weights), slopes) @ weights if weights else 0 * z[0]


def truncated(z, y, components):
    left, lengths, right = np.linalg.svd(z, full_matrices=False)
    return (y @ left[:, :components] / lengths[:components]) @ right[:components]


def eigen(z, y, components):
    if len(z) < z.shape[1]:
        squares, vectors = (part[..., -components:] for part in np.linalg.eigh(z @ z.T))
        return vectors @ (y @ vectors / squares) @ z
    squares, vectors = (part[..., -components:] for part in np.linalg.eigh(z.T @ z))
    return vectors @ (y @ z @ vectors / squares)


@subject()
def pls_by_nipals(x, y, components, x_new):
    return predicted(nipals, x, y, components, x_new)


@subject()
def pls_by_gradients(x, y, components, x_new):
    return predicted(krylov, x, y, components, x_new, x.std(axis=0, ddof=1)).tolist()


@subject(float32=True)
def pls_in_float32(x, y, components, x_new):
    return pls_by_nipals(x.astype(np.float32), y.astype(np.float32), components, x_new.astype(np.float32))


@subject()
def pcr_by_svd(x, y, components, x_new):
    return predicted(truncated, x, y, components, x_new)


@subject()
def pcr_by_eigenvectors(x, y, components, x_new):
    return predicted(eigen, x, y, components, x_new)


@subject(float32=True)
def pcr_in_float32(x, y, components, x_new):
    return pcr_by_svd(x.astype(np.float32), y.astype(np.float32), components, x_new.astype(np.float32))

"""The first two principal components of an embedding, with the share of the variance in them."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import aslinearoperator, svds

from gcnviz.graphs.graph import Floats


def components(embedding: Floats) -> tuple[Floats, float]:
    """One or two columns are kept as they are."""
    if embedding.shape[1] <= 2:
        return np.pad(embedding, ((0, 0), (0, 2 - embedding.shape[1]))), 1.0
    centred = embedding - embedding.mean(axis=0, dtype=np.float64)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    explained = variances[-2:].sum() / variances.sum() if variances.sum() > 0 else 1.0
    return centred @ directions[:, :-3:-1], float(explained)


def sparse_components(features: csr_array) -> tuple[Floats, float]:
    """The same for a wide sparse matrix, which is centred without being filled in."""
    rows, columns = features.shape
    if min(rows, columns) <= 64:
        dense = features.toarray()
        if columns > 64:
            left, singular, _ = np.linalg.svd(dense - dense.mean(axis=0), full_matrices=False)
            dense = left * singular
        return components(dense)
    features = features.astype(np.float64)
    means = features.mean(axis=0)
    total = features.power(2).sum() - rows * means @ means
    if total <= 1e-12:
        return np.zeros((rows, 2)), 1.0
    offset = aslinearoperator(np.ones((rows, 1))) @ aslinearoperator(means[None])
    left, singular, _ = svds(aslinearoperator(features) - offset, 2, tol=1e-4, rng=0)
    return (left * singular)[:, ::-1], float(singular @ singular / total)


def steady_turn(points: Floats, before: Floats | None, beside: Floats | None) -> Floats:
    """The turn that keeps a picture of principal components from flipping or spinning.

    They have no fixed sign and may swap, so each pair is turned to match the frame `before`, and
    less strongly the picture `beside` it. That is the orthogonal R with the least
    ‖points R − guide‖ (Schönemann 1966).
    """
    pulls = [pull * _unit(each) for each, pull in ((before, 1), (beside, 0.2)) if each is not None]
    if not pulls:
        return np.eye(2)
    left, _, right = np.linalg.svd(points.T @ np.sum(pulls, axis=0))
    return np.asarray(left @ right)


def _unit(points: Floats) -> Floats:
    """A point that has no place, being outside a map's sample, guides nothing."""
    points = np.nan_to_num(points).astype(float)
    return np.asarray(points / (np.linalg.norm(points) or 1))

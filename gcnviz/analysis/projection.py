"""Two-dimensional views of embeddings."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import aslinearoperator, svds

from gcnviz.graphs.graph import Floats, Integers

_MOST_REMEMBERED = 4096


@dataclass(frozen=True, eq=False)
class Projection:
    """`explained` is the share of the variance in the plane, or None if nothing was left out."""

    points: Floats
    explained: float | None


def project(embedding: Floats) -> Projection:
    """Project on the first two principal components. One or two columns are kept as they are."""
    if embedding.shape[1] == 2:
        return Projection(embedding, None)
    if embedding.shape[1] < 2:
        return Projection(np.pad(embedding, ((0, 0), (0, 2 - embedding.shape[1]))), None)
    centred = embedding - embedding.mean(axis=0, dtype=np.float64)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    explained = variances[-2:].sum() / variances.sum() if variances.sum() > 0 else 1.0
    return Projection(centred @ directions[:, :-3:-1], float(explained))


def project_sparse(features: csr_array) -> Projection:
    """The same for a wide sparse matrix, which is centred without being filled in."""
    rows, columns = features.shape
    if min(rows, columns) <= 64:
        dense = features.toarray()
        if columns > 64:
            left, singular, _ = np.linalg.svd(dense - dense.mean(axis=0), full_matrices=False)
            dense = left * singular
        return project(dense)
    features = features.astype(np.float64)
    means = features.mean(axis=0)
    total = features.power(2).sum() - rows * means @ means
    if total <= 1e-12:
        return Projection(np.zeros((rows, 2)), 1.0)
    offset = aslinearoperator(np.ones((rows, 1))) @ aslinearoperator(means[None])
    left, singular, _ = svds(aslinearoperator(features) - offset, 2, tol=1e-4, rng=0)
    return Projection((left * singular)[:, ::-1], float(singular @ singular / total))


def nearest(embedding: Floats, node: int, count: int) -> Integers:
    """The other nodes that are closest to `node`, by distance in all of the embedding's width."""
    distances = np.square(embedding - embedding[node], dtype=float).sum(axis=1)
    order = np.argsort(distances, kind="stable")[: count + 1]
    return np.asarray(order[order != node][:count])


def t_sne(embedding: Floats, start: Floats) -> Floats:
    """It starts from another projection, so that it comes out the same way up."""
    from sklearn.manifold import TSNE

    noise = np.random.default_rng(0).normal(scale=1e-6, size=start.shape)
    first = 1e-4 * start / (start.std() or 1) + noise
    perplexity = min(30, (len(embedding) - 1) / 3)
    return np.asarray(TSNE(perplexity=perplexity, init=first).fit_transform(embedding))


class SteadyProjector:
    """Projects the layers of a run so that the picture does not flip or spin between epochs.

    Principal components have no fixed sign and may swap, so each new projection is turned to match
    that layer's frame before, and less strongly the picture `beside` it (Procrustes). The turn is
    remembered, so an epoch always looks the same.
    """

    def __init__(self) -> None:
        self._last: dict[str, Floats] = {}
        self._turns: dict[tuple[str, int], Floats] = {}

    def __call__(
        self, layer: str, epoch: int, embedding: Floats, beside: Floats | None = None
    ) -> Projection:
        projection = project(embedding)
        if projection.explained is None:
            return projection
        turn = self._turns.get((layer, epoch))
        if turn is None:
            if len(self._turns) > _MOST_REMEMBERED:
                self._turns.clear()
            guides = ((self._last.get(layer), 1), (beside, 0.2))
            pulls = [pull * _unit(points) for points, pull in guides if points is not None]
            turn = _best_turn(projection.points, np.sum(pulls, axis=0)) if pulls else np.eye(2)
            self._turns[layer, epoch] = turn
        points = self._last[layer] = projection.points @ turn
        return Projection(points, projection.explained)


def _best_turn(points: Floats, guide: Floats) -> Floats:
    """The orthogonal R with the least ‖points R − guide‖ (Schönemann 1966)."""
    left, _, right = np.linalg.svd(points.T @ guide)
    return np.asarray(left @ right)


def _unit(points: Floats) -> Floats:
    return np.asarray(points / (np.linalg.norm(points.astype(float)) or 1))

"""Each point's nearest neighbours in all of an embedding's width, and how many a picture keeps."""

from typing import TypeAlias

import numpy as np
import torch
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from gcnviz.graphs.graph import Floats, Integers

NEIGHBOURS = 10
_ROWS_AT_ONCE, _ROWS_MEASURED = 512, 150
_ROUNDING = 1e-6
"""The error of a squared distance, as a share of the points' squared lengths."""
_GOLDEN_RATIO = (1 + 5**0.5) / 2
_LEAST_DENSE_SHARE = 0.1
Embedding: TypeAlias = Floats | csr_array


def nearest(embedding: Floats, node: int, count: int) -> Integers:
    """The other nodes that are closest to `node`, from the closest."""
    distances = np.square(embedding - embedding[node], dtype=float).sum(axis=1)
    order = np.argsort(distances, kind="stable")[: count + 1]
    return np.asarray(order[(order != node) & ~np.isnan(distances[order])][:count])


def evenly_spaced(count: int, most: int) -> Integers:
    """All of `count` rows, or one from each of `most` stretches. Stored maps rely on this choice.

    The place within a stretch varies, or of rows that alternate in class only one would be taken.
    """
    if count <= most:
        return np.arange(count)
    stretches = np.arange(most + 1)
    starts = stretches * count // most
    places = stretches[:-1] * _GOLDEN_RATIO % 1
    return np.asarray(starts[:-1] + (places * np.diff(starts)).astype(int))


def comparable(embedding: Embedding) -> Embedding:
    """The same distances up to a factor, in numbers that single precision can square."""
    if isinstance(embedding, csr_array) and embedding.nnz > _LEAST_DENSE_SHARE * np.prod(
        embedding.shape
    ):
        embedding = embedding.toarray()
    if isinstance(embedding, np.ndarray):
        embedding = embedding - embedding.mean(axis=0, dtype=np.float64)
    return (embedding / (abs(embedding).max() or 1)).astype(np.float32)


def all_neighbours(embedding: Embedding) -> Integers:
    """By comparing every pair. There is a row for each point, in no order."""
    count = embedding.shape[0]
    blocks = np.array_split(np.arange(count), count // _ROWS_AT_ONCE + 1)
    return np.concatenate([_least(_squared_distances(embedding, rows))[1] for rows in blocks])


def better_neighbours(embedding: Floats, known: Integers, rng: np.random.Generator) -> Integers:
    """One round of NN-descent (Dong, Charikar and Li 2011), for an embedding that has moved a bit.

    A neighbour's neighbour is likely to be near too, so each point tries two of its neighbours'
    lists, some points that list it, and a few at random.
    """
    count, width = known.shape
    points = np.arange(count)
    through = known[:, rng.permutation(width)[:2]]
    listing = rng.integers(count, size=(count, 4))
    listing[known[:, :3], np.arange(min(width, 3))] = points[:, None]
    tried = np.sort(np.hstack([known, known[through].reshape(count, -1), listing]), axis=1)
    offsets = np.take(embedding, tried, axis=0) - embedding[:, None]
    distances = np.einsum("ijk,ijk->ij", offsets, offsets)
    distances[:, 1:][tried[:, 1:] == tried[:, :-1]] = np.inf
    distances[tried == points[:, None]] = np.inf
    return np.take_along_axis(tried, np.argsort(distances, axis=1)[:, :width], axis=1)


def share_kept(embedding: Embedding, points: Floats) -> float:
    """Of a point's ten nearest in the picture, the share that are among its ten nearest in truth.

    It is the mean over evenly spaced points. One that is as near as the tenth counts too.
    """
    count = len(points)
    if count <= NEIGHBOURS + 1:
        return 1.0
    rows = evenly_spaced(count, _ROWS_MEASURED)
    distances = _squared_distances(embedding, rows)
    tenth = _least(distances)[0].max(axis=1, keepdims=True)
    found = KDTree(points, balanced_tree=False).query(points[rows], NEIGHBOURS + 1)[1]
    # A point is usually its own nearest, but need not be where several lie on one spot.
    others = np.argsort(found == rows[:, None], axis=1, kind="stable")[:, :NEIGHBOURS]
    drawn = np.take_along_axis(found, others, axis=1)
    slack = _ROUNDING * (tenth + 2 * (embedding[rows] ** 2).sum(axis=1)[:, None])
    return float(np.mean(np.take_along_axis(distances, drawn, axis=1) <= tenth + slack))


def _squared_distances(embedding: Embedding, rows: Integers) -> Floats:
    """From each of `rows` to every point, and infinite to itself."""
    if isinstance(embedding, np.ndarray):
        distances, lengths = -2 * embedding[rows] @ embedding.T, np.square(embedding).sum(axis=1)
    else:
        distances = (-2 * embedding[rows] @ embedding.T).toarray()
        lengths = embedding.power(2).sum(axis=1)
    distances += lengths
    distances += lengths[rows, None]
    distances[np.arange(len(rows)), rows] = np.inf
    return np.asarray(distances)


def _least(distances: Floats) -> tuple[Floats, Integers]:
    """Each row's smallest entries and their places. torch finds them faster than NumPy."""
    count = min(NEIGHBOURS, distances.shape[1] - 1)
    values, places = torch.from_numpy(distances).topk(count, largest=False, sorted=False)
    return values.numpy(), places.numpy()

"""The largest of each feature among a node's neighbours, for dense features and for sparse ones."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import embedding_bag

from gcnviz.nn.fast.sparse import Matrix, SparseMatrix


class _Candidates(NamedTuple):
    """The values of a sparse X at `places` compete for the entries `targets` of `result`.

    An entry that `meets_zero` has a neighbour with nothing in its column.
    """

    result: SparseMatrix
    places: Tensor
    targets: Tensor
    meets_zero: Tensor


class NeighbourMax:
    """For each node and each column of X, the largest among its neighbours, or 0 without any."""

    def __init__(self, adjacency: csr_array) -> None:
        self._adjacency = adjacency
        self._candidates: WeakKeyDictionary[object, _Candidates] = WeakKeyDictionary()

    def __call__(self, features: Matrix) -> Matrix:
        """A sparse X stays sparse, which for X = I decides whether it fits in memory."""
        if isinstance(features, Tensor):
            senders, starts = (
                torch.as_tensor(each, device=features.device)
                for each in (self._adjacency.indices, self._adjacency.indptr[:-1])
            )
            return embedding_bag(senders, features, starts, mode="max")
        if features.pattern not in self._candidates:
            self._candidates[features.pattern] = self._find_candidates(features)
        result, places, targets, meets_zero = self._candidates[features.pattern]
        values = features.values.index_select(0, places)
        largest = result.values.scatter_reduce(0, targets, values, "amax", include_self=False)
        return result.with_values(torch.where(meets_zero, largest.relu(), largest))

    @torch.inference_mode(False)
    def _find_candidates(self, features: SparseMatrix) -> _Candidates:
        device, width = features.values.device, features.shape[1]
        coordinates = features.rows.numpy(force=True), features.columns.numpy(force=True)
        places = csr_array((np.arange(len(features.values)), coordinates), features.shape)
        receivers, senders = self._adjacency.tocoo().coords
        sent = places[senders].tocoo()
        cells = receivers[sent.row].astype(np.int64) * width + sent.col
        entries, targets, counts = np.unique(cells, return_inverse=True, return_counts=True)
        rows, columns = np.divmod(entries, width)
        result = csr_array((np.ones(len(entries)), (rows, columns)), features.shape)
        meets_zero = counts < np.diff(self._adjacency.indptr)[rows]
        return _Candidates(
            SparseMatrix.of(result, device, features.values.dtype),
            *(torch.tensor(each, device=device) for each in (sent.data, targets, meets_zero)),
        )

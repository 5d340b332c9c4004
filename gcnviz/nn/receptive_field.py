"""A GCN's scores for a few nodes, from only the part of the graph that they depend on.

The loss reads the labelled nodes. On Cora those are 140, the layer before needs 644, and the one
before that 1,664 of the 2,708.
"""

from typing import cast

import numpy as np
from scipy.sparse import csr_array
from torch import Tensor

from gcnviz.graphs.graph import Integers
from gcnviz.nn.fast.masks import Among
from gcnviz.nn.fast.sparse import Matrix, SparseMatrix
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.networks import NodeNetwork

_FEWEST_NODES = 500
_MOST_OF_THE_NODES = 0.8
"""To leave out fewer than the rest saves less than their copy costs."""


class _Hop(MessageGraph):
    """Its matrices have a row for each of the `receivers`, and a column for each of `senders`."""

    def __init__(self, adjacency: csr_array, receivers: Integers, senders: Integers) -> None:
        super().__init__(adjacency)
        self._receivers, self._senders = receivers, senders
        if len(senders) < adjacency.shape[0]:
            self.among = Among(senders, adjacency.shape[0])

    def _matrix(self, array: csr_array) -> Matrix:
        return super()._matrix(array[self._receivers][:, self._senders])


class ReceptiveField:
    """Gives the rows `nodes` of the network's scores, also under dropout, which masks alike."""

    def __init__(
        self, network: NodeNetwork, features: Matrix, graph: MessageGraph, nodes: Integers
    ) -> None:
        self._network, self._features = network, features
        self._hops: list[MessageGraph] = []
        adjacency, everyone = graph.as_array, np.arange(features.shape[0])
        for _ in network.stack.layers:
            if len(nodes) == len(everyone) and self._hops:
                self._hops.insert(0, graph)
                continue
            senders = np.union1d(nodes, adjacency[nodes].indices)
            if len(senders) > _MOST_OF_THE_NODES * len(everyone):
                senders = everyone
            self._hops.insert(0, _Hop(adjacency, nodes, senders))
            nodes = senders
        if len(nodes) < len(everyone):
            self._keep_features_of(nodes, features)

    @staticmethod
    def suits(network: NodeNetwork, features: Matrix) -> bool:
        """A GPU would gain nothing, and on a small graph it is the number of calls that costs."""
        layers = network.stack.layers
        return (
            features.shape[0] >= _FEWEST_NODES
            and layers[0].generator.device.type == "cpu"
            and all(each.convolution.is_one_product and not each.is_residual for each in layers)
        )

    def scores(self) -> Tensor:
        hidden, head = self._features, self._network.head
        for layer, hop in zip(self._network.stack.layers, self._hops, strict=True):
            hidden = layer(hidden, hop)
        return cast(Tensor, hidden if head is None else head(hidden))

    def _keep_features_of(self, nodes: Integers, features: Matrix) -> None:
        if isinstance(features, SparseMatrix):
            self._features, places = features.of_rows(nodes)
            self._hops[0].among = Among(places, len(features.values))
        else:
            self._features = features[nodes]

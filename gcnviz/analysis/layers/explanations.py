"""Why one of our networks gave a node its answer.

Each function is pure: it builds a network of its own from a snapshot's weights, so that any number
of threads can ask about any epochs at once.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import torch
from scipy.sparse import csr_array
from torch import Generator, Tensor

from gcnviz.graphs import edits
from gcnviz.graphs.features import column_encodings
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.nn.fast.sparse import Matrix, SparseMatrix, as_matrix, with_rows_scaled
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.networks import EdgeNetwork, NodeNetwork
from gcnviz.nn.steps import Rows, Steps
from gcnviz.nn.weights import frozen_with
from gcnviz.settings import Settings
from gcnviz.training.inputs import model_input
from gcnviz.training.objective import to_array
from gcnviz.training.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class NetworkInputs:
    """What a run's network reads at every epoch. `graph` has the edges that messages follow.

    The features are those of the `original`, if it has one.
    """

    graph: Graph
    settings: Settings
    original: "NetworkInputs | None" = None

    @cached_property
    def features(self) -> csr_array:
        return self.original.features if self.original else model_input(self.graph, self.settings)

    @cached_property
    def columns(self) -> dict[str, dict[int, str]]:
        """For each of a table's columns that it reads, the places and names of its features."""
        if not self.settings.inputs.has_features:
            return {}
        matrix = self.graph.features
        found, start = {}, 0 if matrix is None else matrix.shape[1]
        for column, encoding in column_encodings(self.graph, self.settings).items():
            found[column] = dict(enumerate(encoding.names, start))
            start += len(encoding.names)
        return found

    @cached_property
    def feature_matrix(self) -> Matrix:
        return as_matrix(self.features)

    @cached_property
    def message_graph(self) -> MessageGraph:
        return MessageGraph(self.graph.adjacency)


@lru_cache(maxsize=4)
def rewired(inputs: NetworkInputs, edge: tuple[int, int]) -> NetworkInputs:
    """The same features, with one edge taken away or, if there is none, one of weight 1 added."""
    ends = [inputs.graph.names[end] for end in edge]
    graph = edits.disconnect(inputs.graph, *ends)
    if not inputs.graph.adjacency[edge]:
        graph = edits.connect(graph, *ends)
    return NetworkInputs(graph, inputs.settings, inputs)


def network_at(inputs: NetworkInputs, snapshot: Snapshot) -> NodeNetwork | EdgeNetwork:
    settings = inputs.settings
    kind = NodeNetwork if settings.task.is_on_nodes else EdgeNetwork
    network = kind(inputs.features.shape[1], snapshot.output.shape[1], settings, Generator())
    return frozen_with(network, snapshot.weights)


def explain_nodes(
    inputs: NetworkInputs, snapshot: Snapshot, layer: int, nodes: Iterable[int]
) -> list[Steps]:
    """What one layer, counted from 0, does for each of these nodes."""
    features: Rows = list(snapshot.layers.values())[layer - 1] if layer else inputs.features
    own = network_at(inputs, snapshot).stack.layers[layer]
    return [own.explain(features, inputs.message_graph, node) for node in nodes]


def influence_on(inputs: NetworkInputs, snapshot: Snapshot, node: int) -> Floats:
    """How the node's answer grows as each node's features are scaled up: gradient × input.

    The answer is the predicted class's logit less the mean logit, or the first target in
    standard deviations, or for a task on edges the squared length of the embedding. That is of
    second order, so its gradient is halved, and the effects of a ReLU network add up to it too.
    Label propagation has labels for features, and its answer is in F and not in logits.
    """
    scales = torch.ones(inputs.graph.node_count, requires_grad=True)
    features = with_rows_scaled(inputs.feature_matrix, scales)
    return to_array(torch.autograd.grad(_answer(inputs, snapshot, node, features), scales)[0])


def influence_by_feature(inputs: NetworkInputs, snapshot: Snapshot, node: int) -> Floats:
    """The same effects, summed for each feature: a row for the node's own, one for the others'."""
    matrix = inputs.feature_matrix
    scales = torch.ones(2, matrix.shape[1], requires_grad=True)
    whose = (torch.arange(matrix.shape[0]) != node).long()
    if isinstance(matrix, SparseMatrix):
        features: Matrix = matrix.with_values(
            scales[whose[matrix.rows], matrix.columns] * matrix.values
        )
    else:
        features = scales[whose] * matrix
    return to_array(torch.autograd.grad(_answer(inputs, snapshot, node, features), scales)[0])


def _answer(inputs: NetworkInputs, snapshot: Snapshot, node: int, features: Matrix) -> Tensor:
    network, graph = network_at(inputs, snapshot), inputs.message_graph
    if inputs.settings.model_record.has_weights:
        row = _node_outputs(network, features, graph)[node]
    else:
        row = network.stack(features, graph)[-1][node]
    if not inputs.settings.task.is_on_nodes:
        return row.square().sum() / 2
    return row[0] if inputs.settings.task.is_regression else row[row.argmax()] - row.mean()


def node_outputs(inputs: NetworkInputs, snapshot: Snapshot) -> Floats:
    network = network_at(inputs, snapshot)
    return to_array(_node_outputs(network, inputs.feature_matrix, inputs.message_graph))


def _node_outputs(
    network: NodeNetwork | EdgeNetwork, features: Matrix, graph: MessageGraph
) -> Tensor:
    """The scores of each node, or for a task on edges its embedding."""
    if isinstance(network, NodeNetwork):
        scores: Tensor = network(features, graph)[0]
        return scores
    embedding: Tensor = network.stack(features, graph)[-1]
    return embedding

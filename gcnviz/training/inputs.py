"""What a network on one graph reads, and how its layers are recorded."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack
from torch import Tensor, device

from gcnviz.errors import UserError
from gcnviz.graphs.features import given_features, one_hot
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.graphs.leaks import copies_of_target, hides_weights, node_targets
from gcnviz.nn.fast.sparse import Matrix, as_matrix
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.settings import Inputs, Settings, Task
from gcnviz.spectral.clusters import eigenvector_coordinates
from gcnviz.training.objective import to_array
from gcnviz.training.tasks.link_split import split_links

_MOST_NEIGHBOURS, _RANDOM_COLUMNS = 64, 16
_eigenvectors = lru_cache(maxsize=2)(eigenvector_coordinates)


def followed_graph(graph: Graph, settings: Settings) -> Graph:
    """The graph that the convolutions follow, which never has what is to be predicted of edges."""
    if settings.task is Task.LINK_PREDICTION:
        return split_links(graph, settings.seed).visible
    if hides_weights(graph, settings):
        return replace(graph, edges=graph.edges.assign(weight=1.0))
    if settings.task is Task.EDGE_CLASSIFICATION and graph.ties is not graph:
        # An edge that carried no message would be known for a negative one.
        return replace(graph, edges=graph.edges.assign(weight=np.abs(graph.weights)))
    return graph


def reads_eigenvectors(settings: Settings) -> bool:
    """The MLP is to ignore the edges, so it never does."""
    is_asked = settings.inputs is Inputs.EIGENVECTORS and settings.eigenvectors > 0
    return is_asked and settings.model_record.reads_edges


def inputs_of(settings: Settings) -> Inputs:
    """The MLP is to ignore the edges, so it is not told the degree either."""
    is_blind = not settings.model_record.reads_edges
    return Inputs.CONSTANT if is_blind and settings.inputs is Inputs.DEGREE else settings.inputs


def chosen_inputs(graph: Graph, settings: Settings) -> csr_array:
    """What `inputs` asks for besides eigenvectors. The identity has no columns here."""
    count = graph.node_count
    match inputs_of(settings):
        case Inputs.IDENTITY:
            return csr_array((count, 0), dtype=np.float32)
        case Inputs.CONSTANT:
            return one_hot(np.zeros(count, int))
        case Inputs.DEGREE:
            return one_hot(np.diff(graph.adjacency.indptr).clip(max=_MOST_NEIGHBOURS))
        case Inputs.RANDOM:
            rng = np.random.default_rng([settings.seed, 3])
            return csr_array(rng.standard_normal((count, _RANDOM_COLUMNS), np.float32))
    return given_features(graph, settings)


def model_input(graph: Graph, settings: Settings) -> csr_array:
    """Return X for a `followed_graph`: the inputs and any eigenvectors, or else the identity."""
    features = _features_and_eigenvectors(graph, settings)
    if features.shape[1]:
        return features
    return eye_array(graph.node_count, dtype=np.float32, format="csr")


def shown_inputs(graph: Graph, settings: Settings, *, is_recorded: bool) -> csr_array:
    """What a run's nodes start from, with no columns for the identity.

    Someone else's model has read the feature matrix as it is, and not as we would scale it.
    """
    if is_recorded and graph.features is not None:
        return graph.features
    return _features_and_eigenvectors(graph, settings)


def _features_and_eigenvectors(graph: Graph, settings: Settings) -> csr_array:
    features = chosen_inputs(graph, settings)
    if not reads_eigenvectors(settings):
        return features
    eigenvectors = csr_array(_eigenvectors(graph, settings.eigenvectors))
    return csr_array(hstack([features, eigenvectors]), dtype=np.float32)


def notes_on_copies(graph: Graph, settings: Settings) -> list[str]:
    if not settings.inputs.has_features:
        return []
    outcome = "so it is not used as a feature"
    if settings.allow_leaks:
        outcome = "and leaks are allowed, so the score is too good"
    targets = [name for name in node_targets(graph, settings) if name in graph.feature_columns]
    return [
        *(f"Column {name!r} is the target, so it is not used as a feature." for name in targets),
        *(
            f"Column {copy!r} only restates the target, {outcome}."
            for copy in copies_of_target(graph, settings)
        ),
    ]


def network_inputs(graph: Graph, settings: Settings, on: device) -> tuple[Matrix, MessageGraph]:
    if not graph.ties.edge_count and settings.model_record.reads_edges:
        raise UserError(
            "This graph has no edges for a convolution to follow; connect some nodes on the "
            "Graph page, or load another graph."
        )
    return as_matrix(model_input(graph, settings), on), MessageGraph(graph.adjacency, on)


def named_layers(layers: list[Tensor]) -> dict[str, Floats]:
    return {f"Layer {k}": to_array(layer) for k, layer in enumerate(layers, start=1)}

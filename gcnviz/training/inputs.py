"""What a network on one graph reads, and how its layers are recorded."""

from dataclasses import replace

from torch import Tensor, device

from gcnviz.errors import UserError
from gcnviz.graphs.columns import model_input
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.nn.sparse import Matrix, as_matrix
from gcnviz.settings import Model, Settings, Task
from gcnviz.spectral.propagation import RULES
from gcnviz.training.link_split import split_links
from gcnviz.training.objective import to_array


def message_graph(graph: Graph, settings: Settings) -> Graph:
    """The graph that the convolutions follow, which never has what is to be predicted of edges."""
    if settings.task is Task.LINK_PREDICTION:
        return split_links(graph, settings.seed).visible
    target = (settings.target or graph.edge_target).casefold()
    if settings.task is Task.EDGE_CLASSIFICATION and target in (
        "weight",
        graph.weight_column.casefold(),
    ):
        return replace(graph, edges=graph.edges.assign(weight=1.0))
    return graph


def network_inputs(graph: Graph, settings: Settings, on: device) -> tuple[Matrix, Matrix]:
    """Return X and the model's propagation matrix."""
    if not graph.edge_count and settings.model is not Model.MLP:
        raise UserError(
            "This graph has no edges for a convolution to follow; connect some nodes on the "
            "Graph page, or load another graph."
        )
    propagation = RULES[settings.model].matrix(graph.adjacency)
    return as_matrix(model_input(graph, settings), on), as_matrix(propagation, on)


def named_layers(layers: list[Tensor]) -> dict[str, Floats]:
    return {f"Layer {k}": to_array(layer) for k, layer in enumerate(layers, start=1)}

"""A script's own numbers: for each node or edge, such as an explainer's masks, and its metrics."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np

from gcnviz.errors import UserError
from gcnviz.graphs.arcs import Arcs
from gcnviz.graphs.graph import Dataset, Floats, GraphSet, Integers, whole_graph
from gcnviz.project.recording.numbers import as_number, as_numbers
from gcnviz.sources.geometric import edge_index_of, is_geometric
from gcnviz.sources.objects import graphs_in
from gcnviz.training.details import Detail, Key


def edges_as_listed(source: Any, data: Dataset) -> Integers | None:
    """The 2 × m ends of the edges of a script's own graph, in its order. Ours is another."""
    if isinstance(source, nx.Graph):
        return np.array(nx.convert_node_labels_to_integers(source).edges()).reshape(-1, 2).T
    if is_geometric(source):
        return edge_index_of(source).copy()
    if not (graphs := graphs_in(source)):
        return None
    starts = data.offsets if isinstance(data, GraphSet) else [0]
    own = (np.asarray(edges_as_listed(graph, data)) for graph in graphs)
    return np.hstack([edges + start for edges, start in zip(own, starts, strict=False)])


def placed_values(
    values: Mapping[str, Any], data: Dataset, edge_lists: Sequence[Integers]
) -> dict[Key, Floats]:
    """Their length says what they are of. Where that leaves a doubt, "edge" in the name decides."""
    graph, placed = whole_graph(data), {}
    for name, given in values.items():
        array = as_numbers(given, f"values[{name!r}]")
        if array.size != len(array):
            raise UserError(
                f"values[{name!r}] needs one number for each node or edge; of a mask for each "
                "feature, give its sum(dim=1)."
            )
        array = array.astype(np.float32).reshape(-1, 1)
        array[np.isinf(array)] = np.nan
        edges = next((each for each in edge_lists if each.shape[1] == len(array)), None)
        if len(array) == graph.node_count and (edges is None or "edge" not in str(name).lower()):
            placed[Detail.NODE_VALUES, str(name)] = array
        elif edges is not None:
            arcs = Arcs.of(graph)
            places, of_arcs = arcs.places_of(*edges), np.full((len(arcs), 1), np.nan, np.float32)
            of_arcs[places[places >= 0]] = array[places >= 0]
            placed[Detail.EDGE_VALUES, str(name)] = of_arcs
        elif isinstance(data, GraphSet) and len(array) == len(data):
            placed[Detail.GRAPH_VALUES, str(name)] = array
        else:
            of_edges = f", or {edge_lists[0].shape[1]:,}, one an edge" if edge_lists else ""
            raise UserError(
                f"values[{name!r}] has {len(array):,} numbers; give {graph.node_count:,}, one a "
                f"node{of_edges}."
            )
    return placed


def own_metrics(metrics: Mapping[str, Any]) -> dict[str, float]:
    """One that is None, NaN or infinite has not been measured in this epoch."""
    found = {str(k): as_number(v, f"metrics[{k!r}]") for k, v in metrics.items() if v is not None}
    return {name: value for name, value in found.items() if math.isfinite(value)}

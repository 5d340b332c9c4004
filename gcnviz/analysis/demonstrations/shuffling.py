"""Renumbering a graph's nodes changes its matrix and nothing that matters."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy.sparse import csr_array

from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.nn.fast.sparse import as_matrix
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.networks import NodeNetwork
from gcnviz.settings import Activation, Settings
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.spectrum import Spectrum
from gcnviz.training.inputs import model_input


@dataclass(frozen=True, eq=False)
class Shuffled:
    """A shuffled graph, and one GCN's output on the original and on it, each in its own order.

    Its node k is node `order[k]` of the original.
    """

    graph: Graph
    order: Integers
    output_before: Floats
    output_after: Floats
    largest_change: float


def shuffle(graph: Graph, order_seed: int, layout_seed: int) -> Shuffled:
    """Renumber the nodes and deal out their places again. A seed of 0 leaves that one alone."""

    def permutation(seed: int, purpose: int) -> np.ndarray:
        nodes = np.arange(graph.node_count)
        return np.random.default_rng([seed, purpose]).permutation(nodes) if seed else nodes

    places = None if graph.positions is None else graph.positions[permutation(layout_seed, 0)]
    order = permutation(order_seed, 1)
    shuffled = replace(graph, positions=places).subgraph(order)

    settings = Settings(activation=Activation.TANH)
    features = model_input(graph, settings)
    network = NodeNetwork(features.shape[1], 1, settings, torch.Generator().manual_seed(0)).eval()

    def output(of: Graph, rows: csr_array) -> Floats:
        with torch.no_grad():
            scores, _ = network(as_matrix(rows), MessageGraph(of.adjacency))
        return np.asarray(scores[:, 0].numpy())

    before, after = output(graph, features), output(shuffled, features[order])
    return Shuffled(shuffled, order, before, after, float(np.abs(after - before[order]).max()))


def carried_over(spectrum: Spectrum, shuffled: Shuffled) -> tuple[Floats, float]:
    """The shuffled graph's eigenvalues without a second solve, and how far off any can be.

    Each eigenvector u is renumbered, and λ = uᵀLu with the new L. That has an eigenvalue within
    ‖Lu − λu‖ of λ.
    """
    vectors = spectrum.vectors[shuffled.order]
    products = laplacian(shuffled.graph) @ vectors
    values = np.einsum("ij,ij->j", vectors, products)
    return values, float(np.linalg.norm(products - values * vectors, axis=0).max())

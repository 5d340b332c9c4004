"""One of our networks rebuilt from a snapshot's weights, to ask it about one node or edge."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import cast

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Generator, Tensor

from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.nn.heads import EdgeNetwork
from gcnviz.nn.networks import NodeNetwork
from gcnviz.nn.sparse import Matrix, SparseMatrix, as_matrix
from gcnviz.spectral.chebyshev import chebyshev_terms
from gcnviz.spectral.propagation import RULES
from gcnviz.spectral.signals import impulse
from gcnviz.training.inputs import model_input
from gcnviz.training.objective import load_weights, to_array
from gcnviz.training.run import Run, Snapshot


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """hᵥ = σ(Σ Tₖ(P)[v, u] hᵤΘₖ) + any residual, with a row for each term of the sum.

    Attributes:
        nodes, degrees, coefficients: each term's u, k and Tₖ(P)[v, u].
        inputs, products: each term's hᵤ and hᵤΘₖ.
        thetas: every Θₖ of the layer.
    """

    nodes: Integers
    degrees: Integers
    coefficients: Floats
    inputs: csr_array
    thetas: Floats
    products: Floats
    activated: Floats
    residual: Floats | None
    is_linear: bool

    @property
    def contributions(self) -> Floats:
        return self.coefficients[:, None] * self.products

    @property
    def output(self) -> Floats:
        return self.activated if self.residual is None else self.activated + self.residual


@dataclass(frozen=True)
class _Scaled:
    """diag(s) X for a layer to multiply, which leaves a sparse X as it is."""

    scales: Tensor
    features: Matrix

    def __matmul__(self, theta: Tensor) -> Tensor:
        return self.scales * (self.features @ theta)


class Replica:
    """`graph` is the one that messages follow. For a task on edges, the output is the embedding."""

    def __init__(self, graph: Graph, run: Run) -> None:
        self._graph, self._settings = graph, run.settings
        self._rule, self._x = RULES[run.settings.model], model_input(graph, run.settings)
        self._p = self._rule.matrix(graph.adjacency)
        self._features, self._propagation = as_matrix(self._x), SparseMatrix.of(self._p)
        network = NodeNetwork if run.settings.task.is_on_nodes else EdgeNetwork
        sizes = self._x.shape[1], run.snapshots[0].output.shape[1]
        self._network = network(*sizes, run.settings, Generator()).eval().requires_grad_(False)

    @property
    def reach(self) -> int:
        """The hops that one layer reaches."""
        return self._rule.degrees(self._settings.order)[-1]

    def arithmetic(self, snapshot: Snapshot, layer: int, node: int) -> Arithmetic:
        """Layers count from 0."""
        stack, degrees = self._network.stack, self._rule.degrees(self._settings.order)
        # P is symmetric, so Tₖ(P) applied to an impulse is its row for that node.
        terms = chebyshev_terms(self._p, impulse(self._graph, node))
        rows = np.array(list(islice(terms, degrees.start, degrees.stop)))
        places, nodes = np.nonzero(np.abs(rows) > 1e-12)
        below = list(snapshot.layers.values())[layer - 1] if layer else self._x
        inputs, thetas = csr_array(below[nodes]), layer_thetas(snapshot, layer)
        products = np.concatenate([inputs[places == k] @ theta for k, theta in enumerate(thetas)])
        total = rows[places, nodes] @ products
        return Arithmetic(
            nodes,
            places + degrees.start,
            rows[places, nodes],
            inputs,
            thetas,
            products,
            activated=stack.activations[layer](torch.tensor(total)).numpy(),
            residual=below[node] if layer in stack.residual else None,
            is_linear=isinstance(stack.activations[layer], torch.nn.Identity),
        )

    def influence(self, snapshot: Snapshot, node: int) -> Floats:
        """How the node's answer grows as each node's features are scaled up: gradient × input.

        The answer is the predicted class's logit less the mean logit, or the first target in
        standard deviations, or for a task on edges half the squared length of the embedding.
        """
        scales = torch.ones(self._graph.node_count, 1, requires_grad=True)
        features = cast(Matrix, _Scaled(scales, self._features))
        row, task = self._forward(snapshot, features, self._propagation)[node], self._settings.task
        if not task.is_on_nodes:
            answer = row.square().sum() / 2
        else:
            answer = row[0] if task.is_regression else row[row.argmax()] - row.mean()
        return to_array(torch.autograd.grad(answer, scales)[0][:, 0])

    def outputs(self, snapshot: Snapshot, without: tuple[int, int] | None = None) -> Floats:
        """The same weights on the graph, or on the graph without one edge."""
        graph, propagation = self._graph, self._propagation
        if without:
            cut = replace(graph, edges=graph.edges[(graph.pairs != sorted(without)).any(axis=1)])
            propagation = SparseMatrix.of(self._rule.matrix(cut.adjacency))
        return to_array(self._forward(snapshot, self._features, propagation))

    def _forward(self, snapshot: Snapshot, features: Matrix, propagation: Matrix) -> Tensor:
        network = self._network
        load_weights(network, snapshot.weights)
        last: Tensor = network.stack(features, propagation)[-1]
        return network.head(last) if isinstance(network, NodeNetwork) else last


def layer_thetas(snapshot: Snapshot, layer: int) -> Floats:
    """Every Θₖ of one of our layers, as degrees × inputs × outputs."""
    start = f"stack.convolutions.{layer}.thetas."
    return np.array([each for name, each in snapshot.weights.items() if name.startswith(start)])

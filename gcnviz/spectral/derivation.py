"""The five steps from a spectral filter to the GCN layer (Kipf and Welling 2017, section 2)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.linalg import eigvalsh

from gcnviz.graphs.graph import Floats, Graph
from gcnviz.settings import models
from gcnviz.spectral.chebyshev import ChebyshevFilter, Response
from gcnviz.spectral.filtering import exact_filter, filter_interval
from gcnviz.spectral.laplacian import laplacian, normalized_adjacency
from gcnviz.spectral.propagation import identity_plus_normalized, renormalized
from gcnviz.spectral.spectrum import Spectrum

Operator = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Step:
    """One way to filter a signal.

    Attributes:
        parameters: the numbers to learn for one input and one output channel.
        frequencies: gives the known eigenvalues that `response` acts on.
        model: the trainable model that this step is, if it is one.
    """

    formula: str
    story: str
    parameters: int
    response: Response
    apply: Operator
    frequencies: Callable[[], Floats]
    model: models.Model | None = None


EXACT, CHEBYSHEV, FIRST_ORDER, SINGLE_PARAMETER, RENORMALIZED = STEP_NAMES = (
    "Exact",
    "Chebyshev",
    "First order",
    "Single parameter",
    "Renormalised",
)


def derivation(graph: Graph, spectrum: Spectrum, response: Response, order: int) -> dict[str, Step]:
    """Return the steps for one kernel. The last two have θ = 1, as one θ only scales the output."""
    matrix, adjacency = laplacian(graph), graph.adjacency
    series = ChebyshevFilter.approximating(response, order, filter_interval(spectrum.values[-1]))
    line = ChebyshevFilter.approximating(response, 1, 2.0)
    theta_0, theta_1 = line.coefficients
    s, single, a_hat = (
        build(adjacency) for build in (normalized_adjacency, identity_plus_normalized, renormalized)
    )

    def own() -> Floats:
        return spectrum.values

    def of_looped_graph() -> Floats:
        return _looped_frequencies(graph) if spectrum.is_complete else np.zeros(0)

    return {
        EXACT: Step(
            r"U g(\Lambda) U^\top x",
            "Here each frequency has its own gain, which takes every eigenvector.",
            graph.node_count,
            response,
            lambda x: exact_filter(matrix, spectrum, response, x).output,
            own,
        ),
        CHEBYSHEV: Step(
            r"\textstyle\sum_{k=0}^{K} \theta_k T_k(\tilde L)\, x",
            "A polynomial needs no eigenvectors, and reaches K hops.",
            order + 1,
            series,
            lambda x: series.apply(matrix, x),
            own,
            models.CHEBYSHEV,
        ),
        FIRST_ORDER: Step(
            r"\theta_0 x - \theta_1 S x,\quad S = D^{-1/2} A D^{-1/2}",
            "Order 1 leaves a straight line, and depth wins back the reach.",
            2,
            line,
            lambda x: theta_0 * x - theta_1 * (s @ x),
            own,
            models.FIRST_ORDER,
        ),
        SINGLE_PARAMETER: Step(
            r"\theta\, (I + S)\, x",
            "One weight is left, but a gain of up to 2 explodes with depth.",
            1,
            lambda frequencies: 2 - frequencies,
            single.dot,
            own,
            models.SINGLE_PARAMETER,
        ),
        RENORMALIZED: Step(
            r"\theta\, \hat A x,\quad \hat A = \tilde D^{-1/2} (A + I) \tilde D^{-1/2}",
            "With self-loops no gain is above 1: this is the GCN.",
            1,
            lambda frequencies: 1 - frequencies,
            a_hat.dot,
            of_looped_graph,
            models.GCN,
        ),
    }


@lru_cache(maxsize=4)
def _looped_frequencies(graph: Graph) -> Floats:
    return np.sort(1 - eigvalsh(renormalized(graph.adjacency).toarray()))


def stack(operator: Operator, signal: Floats, depth: int) -> list[Floats]:
    """Return h₀ = x, h₁ = Ph₀, … up to the given depth."""
    layers = [signal]
    for _ in range(depth):
        layers.append(operator(layers[-1]))
    return layers


def norms_by_layer(operator: Operator, signal: Floats, depth: int) -> tuple[Floats, Floats]:
    """Return ‖hₗ‖ and ‖∂loss/∂hₗ‖ for each layer, with the loss ½‖h‖² on the last.

    P is symmetric, so the gradient goes back through the same operator as the signal came.
    """
    layers = stack(operator, signal, depth)
    gradients = stack(operator, layers[-1], depth)[::-1]
    return np.linalg.norm(layers, axis=1), np.linalg.norm(gradients, axis=1)

"""One layer of a network: a graph convolution, with the ordinary steps around it."""

from collections.abc import Callable

import torch
from scipy.sparse import csr_array
from torch import Generator, Tensor, nn

from gcnviz.nn.conv.convolution import Convolution
from gcnviz.nn.fast.masks import dropped
from gcnviz.nn.fast.sparse import Matrix, SparseMatrix
from gcnviz.nn.linear import zeros
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.steps import Rows, Steps
from gcnviz.settings import Activation, Settings

_ACTIVATIONS: dict[Activation, tuple[str, Callable[[Tensor], Tensor]]] = {
    Activation.RELU: ("ReLU", torch.relu),
    Activation.TANH: ("tanh", torch.tanh),
    Activation.ELU: ("ELU", nn.functional.elu),
}


class Layer(nn.Module):
    """H′ = σ(convolution(dropout(H)) + b) + H, with the bias b and the residual H if asked for.

    The settings give the convolution, σ and the rate of dropout.
    """

    def __init__(
        self,
        inputs: int,
        outputs: int,
        settings: Settings,
        generator: Generator,
        *,
        bias: bool = False,
        residual: bool = False,
    ) -> None:
        super().__init__()
        convolution = settings.model_record.load()
        self.convolution: Convolution = convolution(inputs, outputs, settings, generator)
        self.bias = zeros(outputs, generator) if bias else None
        self.activation, self.is_residual = settings.activation, residual
        self.dropout, self.generator = settings.dropout, generator

    def forward(self, features: Matrix, graph: MessageGraph) -> Tensor:
        hidden: Tensor = self.convolution(self._with_dropout(features, graph), graph)
        if self.bias is not None:
            hidden = hidden + self.bias
        hidden = self._activated(hidden)
        if self.is_residual:
            assert isinstance(features, Tensor)
            hidden = hidden + features
        return hidden

    def explain(self, features: Rows, graph: MessageGraph, node: int) -> Steps:
        """One row of `forward` without dropout, step by step."""
        steps = self.convolution.explain(features, graph, node)
        if self.bias is not None:
            bias = self.bias.numpy(force=True)
            steps = steps.then("+ b", lambda hidden: hidden + bias)
        if self.activation in _ACTIVATIONS:
            name, _ = _ACTIVATIONS[self.activation]
            words = name if steps.updates else f"{name}({steps.aggregation})"
            steps = steps.then(words, lambda hidden: self._activated(torch.tensor(hidden)).numpy())
        if self.is_residual:
            own = csr_array(features[[node]]).toarray()[0]
            steps = steps.then("+ its input", lambda hidden: hidden + own)
        return steps

    def _activated(self, hidden: Tensor) -> Tensor:
        if self.activation is Activation.NONE:
            return hidden
        _, activate = _ACTIVATIONS[self.activation]
        return activate(hidden)

    def _with_dropout(self, features: Matrix, graph: MessageGraph) -> Matrix:
        """A sparse matrix stays sparse, as only its non-zeros can be dropped."""
        if not (self.training and self.dropout):
            return features
        if isinstance(features, SparseMatrix):
            values = dropped(features.values, self.dropout, self.generator, graph.among)
            return features.with_values(values)
        return dropped(features, self.dropout, self.generator, graph.among)

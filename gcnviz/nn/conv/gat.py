"""Veličković et al. (2018), Graph attention networks."""

from dataclasses import replace

import torch
from torch import Generator, Tensor
from torch.nn.functional import leaky_relu

from gcnviz.nn.conv.convolution import Convolution
from gcnviz.nn.fast.masks import dropped
from gcnviz.nn.fast.sparse import Matrix
from gcnviz.nn.linear import glorot
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.steps import Messages, Rows, Steps
from gcnviz.settings import Settings


class GATConv(Convolution):
    """zᵥ = Σ αᵥᵤ xᵤΘ over v and its neighbours, for several heads side by side (equation 5).

    The heads share the `outputs` equally. Each has its own columns of Θ, and its own column of a.
    """

    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        self.heads, self.width = settings.attention_heads, outputs // settings.attention_heads
        self.theta = glorot(inputs, outputs, generator)
        self.a = glorot(2 * self.width, self.heads, generator)
        self.dropout, self.generator = settings.dropout, generator

    def forward(self, features: Matrix, graph: MessageGraph) -> Tensor:
        values = features @ self.theta
        return graph.looped.softmax_sums(self._scores(values, graph), values, self._with_dropout)

    def _scores(self, values: Tensor, graph: MessageGraph) -> Tensor:
        """LeakyReLU(aᵀ[xᵥΘ, xᵤΘ]) + log wᵥᵤ, whose softmax is αᵥ: equation 3, with weights w."""
        arcs = graph.looped
        # One half of a meets the receiver and the other the sender, so each is found once a node.
        halves = torch.cat([self._by_head(half) for half in self.a.chunk(2)], dim=1)
        as_receiver, as_sender = (values @ halves).chunk(2, dim=1)
        scores = arcs.at_receivers @ as_receiver + arcs.at_senders @ as_sender
        return leaky_relu(scores, 0.2, inplace=True) + arcs.weights.log()[:, None]

    def _with_dropout(self, alphas: Tensor) -> Tensor:
        is_on = self.training and self.dropout
        return dropped(alphas, self.dropout, self.generator) if is_on else alphas

    def _by_head(self, columns: Tensor) -> Tensor:
        """A block diagonal, so that each head's values meet only its own column."""
        blocks = torch.eye(self.heads, device=columns.device)[:, None] * columns
        return blocks.flatten(end_dim=1)

    def attention(self, features: Matrix, graph: MessageGraph) -> Tensor:
        return graph.looped.softmax(self._scores(features @ self.theta, graph))

    def named_weights(self) -> dict[str, Tensor]:
        return {"Θ": self.theta, "a": self.a}

    def explain(self, features: Rows, graph: MessageGraph, node: int) -> Steps:
        values = torch.tensor(features @ self.theta.numpy(force=True), dtype=self.theta.dtype)
        arcs = graph.looped
        alphas, arriving = arcs.softmax(self._scores(values, graph)), arcs.receivers == node
        rows = values.new_zeros((len(values), self.heads))
        rows[arcs.senders[arriving]] = alphas[arriving]
        messages = []
        for head, theta in enumerate(self.theta.chunk(self.heads, dim=1)):
            of_head = Messages.of(rows[:, head], features, theta, "α")
            messages.append(replace(of_head, first_unit=head * self.width))
        return Steps(messages)

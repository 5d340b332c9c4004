"""Zhou et al. (2004), Learning with local and global consistency."""

import torch
from torch import Generator, Tensor, nn

from gcnviz.nn.conv.convolution import Convolution
from gcnviz.nn.fast.sparse import Matrix
from gcnviz.nn.message_graph import MessageGraph
from gcnviz.nn.steps import Messages, Rows, Steps
from gcnviz.settings import Settings

_LEAST_SHARE = 1e-4


class LabelPropagation(Convolution):
    """From F = Y, so many `steps` of F ← (1 − t) SF + tY. The paper's α is 1 − t.

    Nothing is learned. X is the identity, and `labels` has a 1 for each training node's class, so
    Y = X · labels stands where a network has XΘ, and the same views can explain it.
    """

    labels: Tensor
    steps: Tensor

    def __init__(self, inputs: int, outputs: int, settings: Settings, generator: Generator) -> None:
        super().__init__()
        self.register_buffer("labels", torch.zeros(inputs, outputs, device=generator.device))
        self.register_buffer("steps", torch.zeros(1, device=generator.device))
        self.teleport = settings.teleport

    def forward(self, features: Matrix, graph: MessageGraph) -> Tensor:
        return self._after(int(self.steps), features @ self.labels, graph)

    def step(self, spread: Tensor, known: Tensor, graph: MessageGraph) -> Tensor:
        return (1 - self.teleport) * (graph.normalized @ spread) + self.teleport * known

    def _after(self, steps: int, known: Tensor, graph: MessageGraph) -> Tensor:
        spread = known
        for _ in range(steps):
            spread = self.step(spread, known, graph)
        return spread

    def named_weights(self) -> dict[str, Tensor]:
        return {}

    def explain(self, features: Rows, graph: MessageGraph, node: int) -> Steps:
        """The latest step."""
        known, impulse = features @ self.labels.numpy(force=True), graph.impulse(node)
        unchanged = torch.eye(known.shape[1])
        if not self.steps:
            return Steps([Messages.of(impulse, known, unchanged, "I", "Y", "")])
        before = self._after(int(self.steps) - 1, torch.tensor(known), graph).numpy()
        row = (1 - self.teleport) * (graph.normalized @ impulse)
        neighbours = Messages.of(row, before, unchanged, "(1 − t)S", "F", "")
        own = Messages.of(self.teleport * impulse, known, unchanged, "tI", "Y", "")
        return Steps([neighbours, own])


class LogShares(nn.Module):
    """The logits whose softmax is each class's share of a row of F. An empty row favours none."""

    def forward(self, spread: Tensor) -> Tensor:
        totals = spread.sum(dim=1, keepdim=True)
        return (spread / torch.where(totals > 0, totals, 1)).clamp(min=_LEAST_SHARE).log()

    def named_weights(self) -> dict[str, Tensor]:
        return {}

"""Node classification by label propagation, which takes a step where a network has an epoch."""

from collections.abc import Iterator

import torch
from torch import Generator, Tensor

from gcnviz.graphs.graph import Graph
from gcnviz.nn.conv.label_propagation import LabelPropagation, LogShares
from gcnviz.settings import Settings
from gcnviz.training.inputs import named_layers
from gcnviz.training.objective import to_array
from gcnviz.training.run import Metrics
from gcnviz.training.snapshot import Snapshot
from gcnviz.training.tasks.node_classification import NodeClassification


class LabelSpreading(NodeClassification):
    """Epoch k is always k steps from the labels as they are now, also after some are painted."""

    def __init__(self, graph: Graph, settings: Settings, generator: Generator) -> None:
        super().__init__(graph, settings, generator)
        rule = self.layers[0].convolution
        assert isinstance(rule, LabelPropagation)
        self._rule, self._known = rule, torch.zeros_like(rule.labels)
        self._known[self._taught, self._labels] = 1
        self._spread, self._steps = self._known, 0

    def losses(self) -> Iterator[Tensor]:
        return iter(())

    def evaluate(self, epoch: int) -> tuple[Metrics, Snapshot]:
        _, graph = self._inputs
        for _ in range(self._steps, epoch):
            self._spread = self._rule.step(self._spread, self._known, graph)
        self._steps = epoch
        # With these two, a snapshot's weights give the same F again.
        self._rule.labels.copy_(self._known)
        self._rule.steps.fill_(epoch)
        metrics, output = self.judge(to_array(LogShares()(self._spread)))
        return metrics, Snapshot(epoch, output, named_layers([self._spread]))

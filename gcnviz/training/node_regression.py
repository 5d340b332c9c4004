"""Node regression on one or several numeric columns, scored by their mean R²."""

from collections.abc import Iterator

import torch
from torch import Generator, Tensor
from torch.nn.functional import mse_loss

from gcnviz.graphs.columns import numbers_of
from gcnviz.graphs.graph import Graph
from gcnviz.nn.networks import NodeNetwork
from gcnviz.settings import Settings
from gcnviz.training.inputs import named_layers, network_inputs
from gcnviz.training.objective import to_array
from gcnviz.training.regression import Regression
from gcnviz.training.run import Metrics, Snapshot
from gcnviz.training.splits import split_numbers


class NodeRegression:
    def __init__(self, graph: Graph, settings: Settings, generator: Generator) -> None:
        self._inputs = network_inputs(graph, settings, generator.device)
        targets = numbers_of(graph.nodes, settings.target or graph.numeric_target)
        split = split_numbers(targets, settings, graph)
        self._regression = Regression(targets, split, "node")
        self.problem = self._regression.problem

        self._train = torch.tensor(split.train, device=generator.device)
        self._truth = self._regression.standardized[split.train].to(generator.device)
        self.model = NodeNetwork(self._inputs[0].shape[1], targets.shape[1], settings, generator)
        self.first_layer = self.model.stack.convolutions[0]

    def losses(self) -> Iterator[Tensor]:
        scaled, _ = self.model(*self._inputs)
        yield mse_loss(scaled.index_select(0, self._train), self._truth)

    def evaluate(self, epoch: int) -> tuple[Metrics, Snapshot]:
        scaled, layers = self.model(*self._inputs)
        output = self._regression.in_units(to_array(scaled))
        return self._regression.measure(output), Snapshot(epoch, output, named_layers(layers))

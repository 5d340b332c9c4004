"""Node regression on one or several numeric columns."""

from dataclasses import replace

from torch import Generator, Tensor
from torch.nn.functional import mse_loss

from gcnviz.graphs.columns import numbers_of
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.settings import Settings
from gcnviz.training.inputs import network_inputs, notes_on_copies
from gcnviz.training.run import Metrics
from gcnviz.training.splits import split_numbers
from gcnviz.training.tasks.node_objective import NodeObjective
from gcnviz.training.tasks.regression import Regression


class NodeRegression(NodeObjective):
    def __init__(self, graph: Graph, settings: Settings, generator: Generator) -> None:
        inputs = network_inputs(graph, settings, generator.device)
        targets = numbers_of(graph.nodes, settings.target or graph.numeric_target)
        split = split_numbers(targets, settings, graph)
        self._regression = Regression(targets, split, "node", settings.metric_or_usual)
        notes = notes_on_copies(graph, settings)
        if not graph.follows_papers:
            notes.insert(0, split.summary())
        self.problem = replace(self._regression.problem, notes=tuple(notes))

        self._truth = self._regression.standardized[split.train].to(generator.device)
        super().__init__(inputs, targets.shape[1], settings, generator)

    def loss_of_taught(self, scores: Tensor) -> Tensor:
        return mse_loss(scores, self._truth)

    def judge(self, scores: Floats) -> tuple[Metrics, Floats]:
        output = self._regression.in_units(scores)
        return self._regression.measure(output), output

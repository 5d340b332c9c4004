"""Node regression on one or several numeric columns, scored by their mean R²."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Generator, Tensor
from torch.nn.functional import mse_loss

from gcnviz.errors import UserError
from gcnviz.graphs.columns import numbers_of
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.nn.networks import NodeNetwork
from gcnviz.settings import Settings
from gcnviz.training.inputs import named_layers, network_inputs
from gcnviz.training.objective import to_array
from gcnviz.training.run import Metrics, Problem, Snapshot
from gcnviz.training.splits import split_numbers


def r_squared(truth: Floats, predicted: Floats) -> float:
    """1 − error / variance, averaged over the columns. A constant column counts as 0."""
    error, variance = ((truth - predicted) ** 2).mean(axis=0), truth.var(axis=0)
    return float(np.mean(1 - np.divide(error, variance, np.ones(len(error)), where=variance > 0)))


class NodeRegression:
    """The loss is on targets standardised by the training nodes; the output is in their units."""

    def __init__(self, graph: Graph, settings: Settings, generator: Generator) -> None:
        self._inputs = network_inputs(graph, settings, generator.device)
        targets = numbers_of(graph.nodes, settings.target or graph.numeric_target)
        self._truth = truth = targets.to_numpy()
        split = split_numbers(graph, np.flatnonzero(np.isfinite(truth).all(axis=1)), settings.seed)
        if len(split.train) < 2 or len(split.test) < 2:
            raise UserError("Too few nodes have a value to train and test on; give at least five.")
        self._mean, spread = truth[split.train].mean(axis=0), truth[split.train].std(axis=0)
        self._spread = np.where(spread > 0, spread, 1)
        baselines = {"mean": r_squared(truth[split.test], self._mean)}
        self.problem = Problem("r2", split, targets=targets, baselines=baselines)

        self._train = torch.tensor(split.train, device=generator.device)
        scaled = (truth[split.train] - self._mean) / self._spread
        self._scaled = torch.tensor(scaled, dtype=torch.float32, device=generator.device)
        self.model = NodeNetwork(self._inputs[0].shape[1], truth.shape[1], settings, generator)
        self.first_layer = self.model.stack.convolutions[0]

    def losses(self) -> Iterator[Tensor]:
        scaled, _ = self.model(*self._inputs)
        yield mse_loss(scaled.index_select(0, self._train), self._scaled)

    def evaluate(self, epoch: int) -> tuple[Metrics, Snapshot]:
        scaled, layers = self.model(*self._inputs)
        loss, score = {}, {}
        with np.errstate(invalid="ignore", over="ignore"):  # The trainer reports a diverged loss.
            output = self._mean + self._spread * to_array(scaled)
            for part, rows in self.problem.split.parts().items():
                loss[part] = float(
                    np.mean(((output[rows] - self._truth[rows]) / self._spread) ** 2)
                )
                score[part] = r_squared(self._truth[rows], output[rows])
        return Metrics(loss, score), Snapshot(epoch, output, named_layers(layers))

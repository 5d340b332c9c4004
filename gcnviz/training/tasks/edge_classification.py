"""K-way edge classification. Every edge carries messages, and only its class is hidden."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Generator, Tensor
from torch.nn.functional import cross_entropy

from gcnviz.graphs.graph import Graph
from gcnviz.graphs.leaks import weights_give_away
from gcnviz.nn.networks import EdgeNetwork
from gcnviz.settings import Settings
from gcnviz.training.inputs import followed_graph, named_layers, network_inputs
from gcnviz.training.objective import to_array
from gcnviz.training.run import Metrics
from gcnviz.training.snapshot import Snapshot
from gcnviz.training.splits import split_by_class
from gcnviz.training.tasks.classification import (
    Scorer,
    class_weights,
    classes_to_learn,
    classification_problem,
    metric_for,
)
from gcnviz.training.tasks.link_split import oriented_at_random


class EdgeClassification:
    def __init__(self, graph: Graph, settings: Settings, generator: Generator) -> None:
        table, column = graph.edge_attributes, settings.target or graph.edge_target
        classes = classes_to_learn(
            table, column, lambda: "give an edge list with a column of classes"
        )
        split = split_by_class(classes, settings)
        self.rng, self._device = np.random.default_rng([settings.seed, 1]), generator.device
        pairs = oriented_at_random(graph.pairs, self.rng)
        metric = metric_for(classes, split, settings, graph.follows_papers)
        problem = classification_problem(classes, split, "edge", metric)
        messages, notes = followed_graph(graph, settings), [*problem.notes]
        if np.ptp(np.abs(graph.weights)) > 0 and not messages.is_weighted:
            notes.append(f"The weights would give {column!r} away, so every edge weighs 1.")
        elif messages.is_weighted and weights_give_away(graph, column):
            notes.append(
                f"The weights can give {column!r} away, and leaks are allowed, so the score may "
                "be too good."
            )
        if not graph.follows_papers:
            notes.insert(0, split.summary())
        self.problem = replace(problem, pairs=pairs, notes=tuple(notes))

        self._inputs = network_inputs(messages, settings, generator.device)
        self._pairs, self._train = (
            torch.tensor(pairs, device=self._device).long(),
            pairs[split.train],
        )
        self._labels = torch.tensor(classes.codes[split.train], device=self._device)
        self._weights = class_weights(self.problem, self._device)
        self._scorer = Scorer(self.problem, self._weights)
        self.model = EdgeNetwork(self._inputs[0].shape[1], len(classes.names), settings, generator)
        self.layers = self.model.stack.layers

    def losses(self) -> Iterator[Tensor]:
        pairs = torch.tensor(oriented_at_random(self._train, self.rng), device=self._device)
        scores, _ = self.model(*self._inputs, pairs.long())
        yield cross_entropy(scores, self._labels, self._weights)

    def evaluate(self, epoch: int) -> tuple[Metrics, Snapshot]:
        scores, layers = self.model(*self._inputs, self._pairs)
        output = to_array(scores)
        return self._scorer(output), Snapshot(epoch, output, named_layers(layers))

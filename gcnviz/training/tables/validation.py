"""Labels to choose by, where the split has none set aside for that."""

from dataclasses import replace

import numpy as np

from gcnviz.graphs.graph import Graph
from gcnviz.settings import Inputs, Settings
from gcnviz.settings.models import MLP
from gcnviz.training.problem import Problem
from gcnviz.training.tasks.known import trainer_for

_FEWEST_TO_SHARE = 20
_COLUMN = "split with validation"


def problem_of(graph: Graph, settings: Settings) -> Problem:
    """The labels, the split and the metric that any model has under these settings."""
    smallest = {"model": MLP.name, "inputs": Inputs.CONSTANT, "layers": 1}
    return trainer_for(graph, Settings().updated(settings.problem | smallest)).run.problem


def with_validation(graph: Graph, settings: Settings) -> tuple[Graph, Settings]:
    """Let a third of the training labels validate if no others do, and if there are enough."""
    problem = problem_of(graph, settings)
    split = problem.split
    if len(split.validation) or len(split.train) < _FEWEST_TO_SHARE:
        return graph, settings
    train = np.random.default_rng(settings.seed).permutation(split.train)
    if problem.targets is None:
        train = train[np.argsort(problem.classes.codes[train], kind="stable")]
    shared = replace(split, train=np.setdiff1d(train, train[2::3]), validation=train[2::3])
    nodes = graph.nodes.assign(**{_COLUMN: shared.roles(graph.node_count)})
    return (
        replace(graph, nodes=nodes, splits=(_COLUMN,), painted=frozenset()),
        settings.updated({"folds": 0, "labels_per_class": 0, "metric": problem.metric}),
    )

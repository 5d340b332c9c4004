"""From data and settings to the trainer of the task that the settings name."""

import numpy as np
import psutil
from torch import Generator

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.nn.stack import hidden_widths, output_widths
from gcnviz.settings import Settings, Task
from gcnviz.training.objective import Objective
from gcnviz.training.run import SNAPSHOT_BUDGET
from gcnviz.training.tasks.edge_classification import EdgeClassification
from gcnviz.training.tasks.graph_prediction import BATCH_SIZE, GraphPrediction
from gcnviz.training.tasks.label_spreading import LabelSpreading
from gcnviz.training.tasks.link_prediction import LinkPrediction
from gcnviz.training.tasks.node_classification import NodeClassification
from gcnviz.training.tasks.node_regression import NodeRegression
from gcnviz.training.trainer import Trainer


def trainer_for(data: Dataset, settings: Settings, budget: int = SNAPSHOT_BUDGET) -> Trainer:
    def objective(generator: Generator) -> Objective:
        match settings.task, data:
            case Task.NODE_CLASSIFICATION, Graph() if not settings.model_record.has_weights:
                return LabelSpreading(data, settings, generator)
            case Task.NODE_CLASSIFICATION, Graph():
                return NodeClassification(data, settings, generator)
            case Task.NODE_REGRESSION, Graph():
                return NodeRegression(data, settings, generator)
            case Task.LINK_PREDICTION, Graph():
                return LinkPrediction(data, settings, generator)
            case Task.EDGE_CLASSIFICATION, Graph():
                return EdgeClassification(data, settings, generator)
            case Task.GRAPH_CLASSIFICATION | Task.GRAPH_REGRESSION, GraphSet():
                return GraphPrediction(data, settings, generator)
        has = "a set of graphs" if isinstance(data, GraphSet) else "a single graph"
        raise UserError(f"The task {settings.task} cannot be run on {has}; choose another task.")

    needed, free = memory_needed(data, settings), psutil.virtual_memory().available
    if needed > free:
        raise UserError(
            f"This network would take about {needed / 1e9:,.1f} GB to train on this data, and "
            f"{free / 1e9:,.1f} GB are free; make it narrower or shallower."
        )
    return Trainer(objective, settings, budget)


def memory_needed(data: Dataset, settings: Settings) -> float:
    """A rough count of bytes: each layer is held for its gradient, and in three snapshots."""
    terms = settings.model_record.matrices(settings)
    widths = output_widths(hidden_widths(settings, settings.layers), settings)
    if isinstance(data, GraphSet):
        # Graphs are trained a batch at a time, and only their vectors are kept.
        rows = np.sort(np.diff(data.offsets))[-BATCH_SIZE:].sum()
        return float(4 * rows * (4 * sum(widths) + 2 * terms * max(widths)))
    pairs = 0 if settings.task.is_on_nodes else 2 * data.edge_count
    of_nodes = data.node_count * (7 * sum(widths) + 2 * terms * max(widths))
    heads = settings.model_record.heads(settings)
    of_attention = 16 * data.edge_count * (heads - 1) * settings.layers
    return 4.0 * (of_nodes + 6 * pairs * widths[-1] + of_attention)

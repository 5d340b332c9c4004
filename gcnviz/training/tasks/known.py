"""From data and settings to the trainer of the task that the settings name."""

from torch import Generator

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.settings import Settings, Task
from gcnviz.training.memory import claim, memory_needed
from gcnviz.training.objective import Objective
from gcnviz.training.run import SNAPSHOT_BUDGET
from gcnviz.training.tasks.edge_classification import EdgeClassification
from gcnviz.training.tasks.graph_prediction import GraphPrediction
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

    room = claim(memory_needed(data, settings))
    trainer = Trainer(objective, settings, budget)
    trainer.room = room
    return trainer

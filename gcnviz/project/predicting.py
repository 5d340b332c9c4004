"""Applying a trained model to another graph, at the epoch that validation chose."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import torch
from scipy.sparse import csr_array

from gcnviz.analysis.layers.explanations import NetworkInputs, node_outputs
from gcnviz.analysis.layers.members import SetInputs
from gcnviz.analysis.outcomes.thresholds import EVEN_ODDS
from gcnviz.errors import UserError
from gcnviz.graphs.features import given_features, has_features, one_hot
from gcnviz.graphs.graph import Dataset, Floats, Graph, GraphSet, whole_graph
from gcnviz.project.exports import answers_table
from gcnviz.project.file import Project
from gcnviz.settings import Inputs, Settings
from gcnviz.sources.matching import matched
from gcnviz.training.inputs import chosen_inputs, inputs_of, reads_eigenvectors
from gcnviz.training.objective import to_array
from gcnviz.training.run import Run
from gcnviz.training.tasks.graph_prediction import in_stretches

MAY_SCORE_LOWER = "The test score is for the data of training; on other data it may well be lower."


@dataclass(frozen=True, eq=False)
class Predictions:
    """A row for each node or graph, and `notes` on how its files were read."""

    table: pd.DataFrame
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """A run of one of our own models, and the `data` that it was trained on."""

    data: Dataset
    run: Run

    @classmethod
    def of(cls, project: Project) -> Self:
        if project.run is None:
            raise UserError("This project holds no run; train on it, and save it again.")
        if project.is_recording:
            raise UserError("A recording does not hold its model; use the script that made it.")
        return cls(project.data, project.run)

    @property
    def graph(self) -> Graph:
        return whole_graph(self.data)

    def check_it_carries_over(self) -> None:
        """Raise the reason if what the model has learned holds for its own graph alone."""
        settings, graph = self.run.settings, self.graph
        if not (settings.task.is_on_nodes or settings.task.is_on_graphs):
            raise UserError(
                f"Only a model of nodes or of graphs can predict for new data, and this one does "
                f"{settings.task}; its own edges are in Export, on Layers."
            )
        is_single, has_columns = isinstance(self.data, Graph), has_features(graph, settings)
        is_without_inputs = settings.inputs.has_features and not has_columns
        if not settings.model_record.has_weights:
            cause = "Label propagation learns no weights"
        elif settings.inputs is Inputs.RANDOM:
            cause = "This model knows nodes only by their random numbers"
        elif is_single and reads_eigenvectors(settings):
            cause = "This model reads the eigenvectors of its own graph"
        elif settings.inputs is Inputs.IDENTITY or (is_single and is_without_inputs):
            cause = "This model knows nodes only by their identity"
        else:
            return
        way_out = "the settings model=sage and inputs=given"
        if not is_single:
            way_out = "the setting inputs=given"
        elif not has_columns:
            way_out = "the setting inputs=degree, or with inputs=given and a table of node columns"
        raise UserError(f"{cause}, so it cannot predict for a new graph; train one with {way_out}.")

    def predict(self, data: Dataset, threshold: float = EVEN_ODDS) -> Predictions:
        self.check_it_carries_over()
        run = self.run
        if isinstance(data, GraphSet) and not isinstance(self.data, GraphSet):
            raise UserError("This model predicts the nodes of one graph; give a graph, not a set.")
        if not whole_graph(data).node_count:
            raise UserError("The new graph has no nodes; give another.")
        graph = matched(whole_graph(data), self.graph, run.settings)
        graph, settings = self._with_inputs(graph)
        if isinstance(self.data, GraphSet):
            offsets = data.offsets if isinstance(data, GraphSet) else np.r_[0, graph.node_count]
            data = GraphSet(graph, offsets, pd.DataFrame({"graph": range(len(offsets) - 1)}), "")
            output = self._of_graphs(SetInputs(data, settings))
        else:
            output = node_outputs(NetworkInputs(graph, settings), run.chosen)
        if run.problem.targets is not None:
            mean, spread = run.problem.target_scales
            output = mean + spread * output
        if not np.isfinite(output).all():
            raise UserError("The new graph's numbers are too large for the model; check its units.")
        return Predictions(answers_table(data, run.problem, output, threshold), graph.notes)

    def _with_inputs(self, graph: Graph) -> tuple[Graph, Settings]:
        """Work out the inputs on the model's own scales, for the network to take as they are."""
        settings, trained = self.run.settings, self.graph
        features: csr_array | None = None
        if settings.inputs.has_features and has_features(trained, settings):
            features = given_features(graph, settings, trained)
        elif inputs_of(settings) is Inputs.DEGREE:
            width = chosen_inputs(trained, settings).shape[1]
            features = one_hot(np.diff(graph.adjacency.indptr).clip(max=width - 1))
            features.resize(graph.node_count, width)
            settings = replace(settings, inputs=Inputs.GIVEN)
        bare = replace(graph, feature_columns=(), target="", numeric_target="", splits=())
        return (
            replace(bare, features=features, follows_papers=True),
            replace(settings, target="", normalize_features=False),
        )

    def _of_graphs(self, inputs: SetInputs) -> Floats:
        network = inputs.network_at(self.run.chosen)
        batches = (inputs.batches.of(members) for members in in_stretches(inputs.graphs))
        return to_array(torch.cat([network(batch).scores for batch in batches]))

"""The pipeline of a run in one line of LaTeX: formulas, and the shape of each tensor."""

from itertools import groupby

from gcnviz.graphs.features import has_features
from gcnviz.graphs.graph import Dataset, Graph, whole_graph
from gcnviz.settings import Activation, Head, Inputs, Settings, Task
from gcnviz.training.inputs import inputs_of, reads_eigenvectors
from gcnviz.training.metrics import METRIC_NAMES, weighs_classes
from gcnviz.training.run import Run

_ACTIVATIONS = {
    Activation.RELU: r"\mathrm{ReLU}",
    Activation.TANH: r"\tanh",
    Activation.ELU: r"\mathrm{ELU}",
}
_HEADS = {
    Head.CONVOLUTION: "",
    Head.LINEAR: "hW + b",
    Head.DOT: r"h_u^\top h_v",
    Head.CONCAT: "[h_u, h_v] W + b",
    Head.MULTI_HEAD: r"h_u^\top W_k h_v",
}


def pipeline(run: Run, data: Dataset, inputs: int) -> tuple[str, str]:
    """Graph → GNN → embeddings → head → prediction in LaTeX, and the loss and metric in words."""
    settings, snapshot, metric = run.settings, run.snapshots[0], run.problem.metric
    nodes, record = whole_graph(data).node_count, settings.model_record

    def tensor(name: str, rows: int, columns: int) -> str:
        return rf"{name}_{{\,{rows} \times {columns}}}"

    if not record.has_weights:
        labels, answers = (tensor(name, *snapshot.output.shape) for name in ("Y", r"\hat Y"))
        steps = [rf"\text{{labels }}{labels}", rf"F \leftarrow {record.formula}", answers]
        return _chained(steps), METRIC_NAMES[metric]
    stages = [rf"\text{{{_inputs_in_words(data, settings)} }}" + tensor("X", nodes, inputs)]
    for layer, alike in groupby(map(_layer, settings.of_each_layer(settings.layers))):
        count = len(list(alike))
        stages.append(rf"{count} \times {layer}" if count > 1 else layer)
    if settings.task.is_on_graphs:
        stages.append(rf"\text{{{settings.pooling}}}")
    if head := _HEADS[settings.head]:
        stages += [tensor("H", *list(snapshot.layers.values())[-1].shape), head]
    stages.append(tensor(r"\hat Y", *snapshot.output.shape))
    return _chained(stages), f"{_loss(settings.task, metric)}, {METRIC_NAMES[metric]}"


def _chained(stages: list[str]) -> str:
    return " ".join(rf"{stage} \,\to\," for stage in stages)


def _inputs_in_words(data: Dataset, settings: Settings) -> str:
    if not settings.inputs.has_features:
        return inputs_of(settings)
    parts = ["features"] if has_features(whole_graph(data), settings) else []
    if not (parts or isinstance(data, Graph)):
        parts = ["constant", "degree"] if settings.model_record.reads_edges else ["constant"]
    if reads_eigenvectors(settings):
        parts.append(Inputs.EIGENVECTORS)
    return ", ".join(parts) or Inputs.IDENTITY


def _layer(settings: Settings) -> str:
    formula = settings.model_record.formula
    if "aggregation" in settings.model_record.own_settings:
        formula = formula.replace("agg", settings.aggregation)
    if settings.activation in _ACTIVATIONS:
        formula = f"{_ACTIVATIONS[settings.activation]}({formula})"
    return f"{formula} + H" if settings.residual else formula


def _loss(task: Task, metric: str) -> str:
    if task.is_regression:
        return "squared error"
    if task is Task.LINK_PREDICTION or not weighs_classes(metric):
        return "cross-entropy"
    return "weighted cross-entropy"

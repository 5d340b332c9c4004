"""The pipeline of a run in one line of LaTeX: formulas, and the shape of each tensor."""

from gcnviz.settings import Activation, Head, Task
from gcnviz.training.metrics import METRIC_NAMES, weighs_classes
from gcnviz.training.run import Run

_ACTIVATIONS = {Activation.RELU: r"\mathrm{ReLU}", Activation.TANH: r"\tanh", Activation.NONE: ""}
_HEADS = {
    Head.CONVOLUTION: "",
    Head.LINEAR: "hW + b",
    Head.DOT: r"h_u^\top h_v",
    Head.CONCAT: "[h_u, h_v] W + b",
    Head.MULTI_HEAD: r"h_u^\top W_k h_v",
}


def pipeline(run: Run, nodes: int, inputs: int) -> tuple[str, str]:
    """Graph → GNN → embeddings → head → prediction in LaTeX, and the loss and metric in words."""
    settings, snapshot, metric = run.settings, run.snapshots[0], run.problem.metric

    def tensor(name: str, rows: int, columns: int) -> str:
        return rf"{name}_{{\,{rows} \times {columns}}}"

    layer = f"{_ACTIVATIONS[settings.activation]}({settings.model_record.formula})"
    if settings.residual:
        layer += " + H"
    stages = [tensor("X", nodes, inputs), rf"{settings.layers} \times {layer}"]
    if settings.task.is_on_graphs:
        stages.append(rf"\text{{{settings.pooling}}}")
    if head := _HEADS[settings.head]:
        stages += [tensor("H", *list(snapshot.layers.values())[-1].shape), head]
    stages.append(tensor(r"\hat Y", *snapshot.output.shape))
    formula = r" \,\to\, ".join(stages)
    return rf"{formula} \,\to", f"{_loss(settings.task, metric)}, {METRIC_NAMES[metric]}"


def _loss(task: Task, metric: str) -> str:
    if task.is_regression:
        return "squared error"
    if task is Task.LINK_PREDICTION or not weighs_classes(metric):
        return "cross-entropy"
    return "weighted cross-entropy"

"""The pipeline of a run in one line of LaTeX: formulas, and the shape of each tensor."""

from gcnviz.settings import Activation, Head, Settings, Task
from gcnviz.spectral.propagation import RULES
from gcnviz.training.run import Snapshot

_ACTIVATIONS = {Activation.RELU: r"\mathrm{ReLU}", Activation.TANH: r"\tanh", Activation.NONE: ""}
_HEADS = {
    Head.CONVOLUTION: "",
    Head.LINEAR: "hW + b",
    Head.DOT: r"h_u^\top h_v",
    Head.CONCAT: "[h_u, h_v] W + b",
    Head.MULTI_HEAD: r"h_u^\top W_k h_v",
}
_ENDS = {
    Task.NODE_CLASSIFICATION: "cross-entropy, accuracy",
    Task.NODE_REGRESSION: "squared error, R²",
    Task.LINK_PREDICTION: "cross-entropy, AUC",
    Task.EDGE_CLASSIFICATION: "weighted cross-entropy, macro-F1",
    Task.GRAPH_CLASSIFICATION: "cross-entropy, accuracy",
    Task.GRAPH_REGRESSION: "squared error, R²",
}


def pipeline(settings: Settings, snapshot: Snapshot, nodes: int) -> str:
    """Graph → GNN → embeddings → head → prediction → loss and metric, as Markdown."""

    def tensor(name: str, rows: int, columns: int) -> str:
        return rf"{name}_{{\,{rows} \times {columns}}}"

    inputs = snapshot.weights["stack.convolutions.0.thetas.0"].shape[0]
    layer = f"{_ACTIVATIONS[settings.activation]}({RULES[settings.model].formula})"
    layer += " + H" * settings.residual
    stages = [tensor("X", nodes, inputs), rf"{settings.layers} \times {layer}"]
    if settings.task.is_on_graphs:
        stages.append(rf"\text{{{settings.pooling}}}")
    if head := _HEADS[settings.head]:
        stages += [tensor("H", *list(snapshot.layers.values())[-1].shape), head]
    stages.append(tensor(r"\hat Y", *snapshot.output.shape))
    formula = r" \,\to\, ".join(stages)
    return rf"${formula} \,\to\,$ :gray[{_ENDS[settings.task]}]"

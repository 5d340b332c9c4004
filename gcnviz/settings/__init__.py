"""The description of a run, and the names of every choice in it.

Widgets, links and the command line all read the `Option` attached to each field, so a range or
a list of choices is written once.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any, Self

from gcnviz.errors import UserError
from gcnviz.settings.models import GCN, MODELS, Model
from gcnviz.settings.option import Option, Value
from gcnviz.settings.poolings import POOLINGS, SUM, Pooling


class Task(StrEnum):
    NODE_CLASSIFICATION = "node-classification"
    NODE_REGRESSION = "node-regression"
    LINK_PREDICTION = "link-prediction"
    EDGE_CLASSIFICATION = "edge-classification"
    GRAPH_CLASSIFICATION = "graph-classification"
    GRAPH_REGRESSION = "graph-regression"

    @property
    def is_on_nodes(self) -> bool:
        return self in (Task.NODE_CLASSIFICATION, Task.NODE_REGRESSION)

    @property
    def is_on_graphs(self) -> bool:
        return self in (Task.GRAPH_CLASSIFICATION, Task.GRAPH_REGRESSION)

    @property
    def is_regression(self) -> bool:
        return self in (Task.NODE_REGRESSION, Task.GRAPH_REGRESSION)


class Head(StrEnum):
    CONVOLUTION = "convolution"
    LINEAR = "linear"
    DOT = "dot"
    CONCAT = "concat"
    MULTI_HEAD = "multi-head"


HEADS = {
    Task.NODE_CLASSIFICATION: (Head.CONVOLUTION, Head.LINEAR),
    Task.NODE_REGRESSION: (Head.CONVOLUTION, Head.LINEAR),
    Task.LINK_PREDICTION: (Head.DOT, Head.CONCAT, Head.MULTI_HEAD),
    Task.EDGE_CLASSIFICATION: (Head.CONCAT, Head.MULTI_HEAD),
    Task.GRAPH_CLASSIFICATION: (Head.LINEAR,),
    Task.GRAPH_REGRESSION: (Head.LINEAR,),
}


class Metric(StrEnum):
    AUTOMATIC = "auto"
    ACCURACY = "accuracy"
    BALANCED_ACCURACY = "balanced_accuracy"
    MACRO_F1 = "macro_f1"
    AUC = "auc"
    AVERAGE_PRECISION = "average_precision"
    R2 = "r2"
    MAE = "mae"


_OF_RANKINGS = (Metric.AUC, Metric.AVERAGE_PRECISION)
_OF_CLASSES = (Metric.ACCURACY, Metric.BALANCED_ACCURACY, Metric.MACRO_F1, *_OF_RANKINGS)
METRICS: dict[Task, tuple[Metric, ...]] = {
    Task.NODE_CLASSIFICATION: _OF_CLASSES,
    Task.NODE_REGRESSION: (Metric.R2, Metric.MAE),
    Task.LINK_PREDICTION: _OF_RANKINGS,
    Task.EDGE_CLASSIFICATION: (
        Metric.MACRO_F1,
        Metric.ACCURACY,
        Metric.BALANCED_ACCURACY,
        *_OF_RANKINGS,
    ),
    Task.GRAPH_CLASSIFICATION: _OF_CLASSES,
    Task.GRAPH_REGRESSION: (Metric.R2, Metric.MAE),
}
"""The metrics that apply to each task, with its usual one first."""


class Inputs(StrEnum):
    GIVEN = "given"
    EIGENVECTORS = "eigenvectors"
    IDENTITY = "identity"
    CONSTANT = "constant"
    DEGREE = "degree"
    RANDOM = "random"

    @property
    def has_features(self) -> bool:
        """Whether the data's own features are among them."""
        return self in (Inputs.GIVEN, Inputs.EIGENVECTORS)


class Aggregation(StrEnum):
    MEAN = "mean"
    MAX = "max"
    SUM = "sum"


class Activation(StrEnum):
    RELU = "relu"
    TANH = "tanh"
    ELU = "elu"
    NONE = "none"


class Laplacian(StrEnum):
    NORMALIZED = "normalized"
    COMBINATORIAL = "combinatorial"


def models_for(task: Task) -> list[str]:
    is_on_labels = task is Task.NODE_CLASSIFICATION
    return [name for name, model in MODELS.items() if model.has_weights or is_on_labels]


def _option(label: str, default: Value, *details: Any, **named: Any) -> Any:
    return field(default=default, metadata={"option": Option(label, default, *details, **named)})


@dataclass(frozen=True)
class Settings:
    """Everything that decides a run. The defaults are the recipe of Kipf and Welling (2017).

    `is_left_to_validation` is no option. A user's table starts with it, and it says that `model`
    and `inputs` only stand in for what validation will choose, until either is set.
    """

    task: Task = _option("Task", Task.NODE_CLASSIFICATION)
    target: str = _option("Target", "", help="The column to predict.")
    metric: Metric = _option(
        "Metric",
        Metric.AUTOMATIC,
        help="The score that picks the best epoch. With auto, your own data gets one that is "
        "fair to rare classes, if it has any, and anything else the task's usual one.",
    )
    model: str = _option(
        "Model",
        GCN.name,
        help="How a node mixes its numbers with its neighbours'. Each brings its paper's "
        "settings, but those that you have chosen stay.",
        among=MODELS,
    )
    order: int = _option("Order K", 2, 0, 32, "How many hops each layer reaches.")
    aggregation: Aggregation = _option(
        "Aggregation", Aggregation.MEAN, help="It is of the neighbours, without the node itself."
    )
    attention_heads: int = _option(
        "Attention heads", 8, 1, 16, "Each has the full width. The last layer always has one."
    )
    hops: int = _option("Hops K", 2, 1, 100, "How many times the numbers are passed on.")
    teleport: float = _option("Teleport t", 0.1, 0, 1)
    layers: int = _option("Layers", 2, 1, 16, "How many there are, one after another.")
    hidden: int = _option("Width", 16, 1, 1024, "More can learn more, but is slower.")
    embedding: int = _option(
        "Embedding width",
        0,
        0,
        1024,
        "This is for the last layer before the answer.",
        "like the others",
    )
    head: Head = _option(
        "Head",
        Head.CONVOLUTION,
        help="convolution lets the last layer answer, and linear adds a step of its own. "
        "The others score a pair of nodes.",
    )
    activation: Activation = _option("Activation", Activation.RELU)
    residual: bool = _option("Residual connections", False)
    dropout: float = _option("Dropout", 0.5, 0, 0.95, "It acts on what goes into each layer.")
    learning_rate: float = _option("Learning rate", 0.01, 0, 1e30)
    weight_decay: float = _option(
        "Weight decay", 5e-4, 0, 1, "It acts on the first layer, and in a GAT on all of them."
    )
    inputs: Inputs = _option(
        "Inputs",
        Inputs.GIVEN,
        help="What each node starts from. given is the data's own numbers, and eigenvectors "
        "adds some that tell a node where in the graph it is. The others take their place: "
        "identity names each node, constant makes all alike, degree counts a node's neighbours.",
    )
    normalize_features: bool = _option(
        "Normalise features", True, help="Here each node's are made to add up to 1."
    )
    allow_leaks: bool = _option(
        "Allow leaks",
        False,
        help="Let the model read columns or edge weights that only restate the target. "
        "The score is then too good.",
    )
    labels_per_class: int = _option(
        "Labels per class",
        0,
        0,
        1_000_000,
        "How many answers of each class are given away to learn from.",
        "automatic",
    )
    epochs: int = _option("Epochs", 200, 1, 100_000)
    patience: int = _option(
        "Patience",
        0,
        0,
        100_000,
        zero_means="never stop",
    )
    seed: int = _option("Seed", 0, 0, 2**31 - 1)
    folds: int = _option(
        "Folds",
        0,
        0,
        100,
        "Cut the data into this many like parts. The seed picks the one to test on.",
        "one split",
    )
    pooling: str = _option("Pooling", SUM.name, among=POOLINGS)
    dense: bool = _option(
        "Dense layer after pooling",
        False,
        help="One more layer, between the pooling and the answer.",
    )
    clusters: int = _option("Clusters", 8, 1, 64, "How many the nodes are merged into.")
    kept_share: float = _option("Share kept", 0.5, 0.01, 1, "Of the nodes, at each level of top-k.")
    levels: int = _option("Levels", 1, 1, 3, "Each further one halves the clusters.")
    eigenvectors: int = _option(
        "Eigenvectors", 3, 0, 16, "How many are used to tell a node where in the graph it is."
    )
    link_weight: float = _option(
        "Link loss weight", 1.0, 0, 100, "How much that counts in training."
    )
    entropy_weight: float = _option(
        "Entropy loss weight", 0.0, 0, 100, "How much that counts in training."
    )
    device: str = _option("Device", "cpu", help="cpu, cuda, cuda:N or mps.")
    is_left_to_validation: bool = False

    def __post_init__(self) -> None:
        for name, option in SETTINGS.items():
            object.__setattr__(self, name, option.parse(name, getattr(self, name)))
        if self.model not in models_for(self.task):
            raise UserError(
                f"{self.model} spreads the known classes of nodes, so it does not do {self.task}; "
                "choose another model."
            )
        for name, value in self.model_record.fixed.items():
            object.__setattr__(self, name, SETTINGS[name].parse(name, value))
        if self.head not in HEADS[self.task]:
            heads = ", ".join(HEADS[self.task])
            raise UserError(f"The {self.head} head does not do {self.task}; choose from {heads}.")
        if self.metric not in (Metric.AUTOMATIC, *METRICS[self.task]):
            metrics = ", ".join(METRICS[self.task])
            raise UserError(f"{self.task} is not scored by {self.metric}; choose from {metrics}.")
        if self.folds == 1:
            raise UserError("Cross-validation needs at least 2 folds; give more, or 0 for none.")
        if self.folds and self.task is Task.LINK_PREDICTION:
            raise UserError("Link prediction has no folds; repeat it over seeds instead.")

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """Return a copy with `changes`, whose values may be text."""
        if changes.keys() & {"model", "inputs"}:
            changes = {"is_left_to_validation": False, **changes}
        return replace(self, **changes)

    @property
    def as_they_stand(self) -> Self:
        """With this very model and these inputs."""
        return replace(self, is_left_to_validation=False) if self.is_left_to_validation else self

    @property
    def before_choosing(self) -> Self:
        """Without what validation has chosen, which is no choice of the user's."""
        if not self.is_left_to_validation:
            return self
        return replace(self, model=GCN.name, inputs=Inputs.GIVEN)

    @property
    def problem(self) -> dict[str, Value]:
        """Those that say what is to be predicted from which labels, and where. Not how."""
        return {name: getattr(self, name) for name in _OF_THE_PROBLEM}

    def changes_from(self, other: Self) -> dict[str, Value]:
        """The values in which these settings differ from the `other` ones."""
        values = {name: getattr(self, name) for name in SETTINGS}
        return {name: value for name, value in values.items() if value != getattr(other, name)}

    @property
    def model_record(self) -> Model:
        return MODELS[self.model]

    @property
    def pooling_record(self) -> Pooling:
        return POOLINGS[self.pooling]

    @property
    def idle(self) -> set[str]:
        """The settings that make no difference to this model: other models', and its fixed ones."""
        of_any = {name for model in MODELS.values() for name in model.own_settings}
        idle = of_any - set(self.model_record.own_settings) | set(self.model_record.fixed)
        has_only_its_answer = "layers" in idle and self.head is Head.CONVOLUTION
        return idle | {"hidden", "embedding"} if has_only_its_answer else idle

    def of_each_layer(self, count: int) -> list[Self]:
        """The settings that each of so many layers is built with."""
        record = self.model_record
        others = [self.updated(record.in_other_layers)] * (count - 1)
        return [*others, self.updated(record.in_last_layer)]

    @property
    def metric_or_usual(self) -> Metric:
        """The chosen metric, or for `auto` the task's usual one."""
        return METRICS[self.task][0] if self.metric is Metric.AUTOMATIC else self.metric

    def for_task(self, task: Task) -> Self:
        """Return a copy for the other task on a set of graphs, without this one's metric."""
        return self if task is self.task else replace(self, task=task, metric=Metric.AUTOMATIC)


SETTINGS: dict[str, Option] = {
    each.name: each.metadata["option"] for each in fields(Settings) if each.metadata
}
_OF_THE_PROBLEM = (
    *("task", "target", "metric", "labels_per_class", "seed", "folds", "allow_leaks", "device"),
)

FLAGS = (
    *("task", "target", "model", "order", "layers", "hidden", "head", "pooling"),
    *("labels_per_class", "epochs", "device"),
)
"""The settings that have a flag of their own on the command line. The rest go through --set."""

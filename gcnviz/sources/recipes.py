"""Settings that suit each kind of data and task, and the user's choices on top of them."""

from collections.abc import Mapping

import pandas as pd

from gcnviz.graphs.columns import MAX_CLASSES
from gcnviz.graphs.graph import Dataset, Graph
from gcnviz.settings import HEADS, SETTINGS, Activation, Head, Settings, Task, Value

PAPER = Settings()
# With the identity for features, a label reaches as far as the layers do and no further.
FEATURELESS = Settings(layers=3, activation=Activation.TANH, dropout=0)
REGRESSION = Settings(task=Task.NODE_REGRESSION, hidden=32, normalize_features=False)
# The graph auto-encoder of Kipf and Welling (2016), with a smaller step, as it overfits quickly.
LINKS = Settings(
    task=Task.LINK_PREDICTION,
    head=Head.DOT,
    hidden=32,
    embedding=16,
    learning_rate=0.003,
    dropout=0,
    weight_decay=0,
    normalize_features=False,
)
EDGE_CLASSES = LINKS.updated(
    {"task": Task.EDGE_CLASSIFICATION, "head": Head.CONCAT, "learning_rate": 0.01}
)
GRAPH_SETS = Settings(
    task=Task.GRAPH_CLASSIFICATION,
    head=Head.LINEAR,
    hidden=32,
    dropout=0,
    weight_decay=0,
    epochs=60,
    eigenvectors=0,
)


def recipe(task: Task, data: Dataset) -> Settings:
    if task is Task.NODE_CLASSIFICATION:
        is_bare = isinstance(data, Graph) and data.features is None and not data.feature_columns
        return FEATURELESS if is_bare else PAPER
    if task.is_on_graphs:
        return GRAPH_SETS.updated({"task": task})
    return next(each for each in (REGRESSION, LINKS, EDGE_CLASSES) if each.task is task)


def natural_settings(data: Dataset) -> Settings:
    """The recipe for what the data has to predict: classes, or else numbers or edge classes."""
    is_numeric = data.numeric_target and not data.target
    if not isinstance(data, Graph):
        return recipe(Task.GRAPH_REGRESSION if is_numeric else Task.GRAPH_CLASSIFICATION, data)
    if data.edge_target and not data.target:
        return EDGE_CLASSES
    return REGRESSION if is_numeric else recipe(Task.NODE_CLASSIFICATION, data)


def defaults_for(task: Task, data: Dataset, own: Settings) -> Settings:
    """A set's `own` settings suit both its tasks. A graph's suit one, and others have a recipe."""
    if task.is_on_graphs and own.task.is_on_graphs:
        return own.updated({"task": task})
    return own if task is own.task else recipe(task, data)


def resolve(data: Dataset, own: Settings, choices: Mapping[str, Value]) -> Settings:
    """Apply the choices that are settings. Without a task, the target or the head implies one."""
    given = {key: SETTINGS[key].parse(key, v) for key, v in choices.items() if key in SETTINGS}
    task = Task(str(given["task"])) if "task" in given else _implied_task(data, own.task, given)
    return defaults_for(task, data, own).updated(given)


def _implied_task(data: Dataset, task: Task, given: Mapping[str, Value]) -> Task:
    target = str(given.get("target", "")).casefold()
    if not isinstance(data, Graph):
        is_class = target == data.target.casefold()
        return (
            task if not target else Task.GRAPH_CLASSIFICATION if is_class else Task.GRAPH_REGRESSION
        )
    if target:
        nodes = data.nodes.rename(columns=str.casefold)
        if target in nodes:
            is_number = target == data.numeric_target.casefold() or _is_measurement(nodes[target])
            return Task.NODE_REGRESSION if is_number else Task.NODE_CLASSIFICATION
        if target in data.edges.columns.str.casefold():
            return Task.EDGE_CLASSIFICATION
        return Task.NODE_REGRESSION if "," in target else task
    if "head" in given and given["head"] not in HEADS[task]:
        return next(other for other, heads in HEADS.items() if given["head"] in heads)
    return task


def _is_measurement(column: pd.Series) -> bool:
    if column.ndim > 1 or not pd.api.types.is_numeric_dtype(column):
        return False
    return bool((column.dropna() % 1).any() or column.nunique() > MAX_CLASSES)

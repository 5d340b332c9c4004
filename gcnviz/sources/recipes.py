"""Settings that suit each task, model and kind of data, and the user's choices on top of them.

The user's choice comes first, then the graph's recipe, the model's and the task's.
"""

from collections.abc import Mapping
from dataclasses import replace

from gcnviz.graphs.columns import is_quantity
from gcnviz.graphs.features import has_measurements
from gcnviz.graphs.graph import Dataset, Graph, whole_graph
from gcnviz.settings import HEADS, SETTINGS, Activation, Head, Settings, Task
from gcnviz.settings.models import MODELS
from gcnviz.settings.option import Value
from gcnviz.settings.poolings import DIFFPOOL

PAPER = Settings()
# With the identity for features, a label reaches as far as the layers do and no further.
FEATURELESS = Settings(layers=3, activation=Activation.TANH, dropout=0)
# The paper's network has no bias, so it cannot put a threshold on a standardised column, and its
# dropout would hide half of a handful of columns. Chosen on validation.
_FOR_COLUMNS: dict[str, Value] = {
    "head": Head.LINEAR,
    "hidden": 32,
    "dropout": 0.1,
    "weight_decay": 5e-5,
}
COLUMNS = PAPER.updated(_FOR_COLUMNS)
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
# On graphs this sparse the link loss alone leaves every node spread over many clusters.
REGIONS = GRAPH_SETS.updated(
    {"hidden": 16, "eigenvectors": 3, "link_weight": 0.2, "entropy_weight": 0.13}
)
# A sum sees enough of a shift to guess at the class, but too little to measure it.
_FOR_THE_OTHER_TASK = {
    (REGIONS, Task.GRAPH_REGRESSION): replace(
        REGIONS, task=Task.GRAPH_REGRESSION, pooling=DIFFPOOL.name
    )
}


def _of_task(task: Task) -> Settings:
    if task.is_on_graphs:
        return GRAPH_SETS.for_task(task)
    return next(each for each in (PAPER, REGRESSION, LINKS, EDGE_CLASSES) if each.task is task)


def of_model(model: str, task: Task) -> Settings:
    """The model's recipe on top of the task's."""
    record = MODELS[model]
    more = record.for_node_classes if task is Task.NODE_CLASSIFICATION else {}
    return _of_task(task).updated({"model": model, **record.recipe, **more})


def recipe(task: Task, data: Dataset) -> Settings:
    graph = whole_graph(data)
    settings = _for_node_classes(graph) if task is Task.NODE_CLASSIFICATION else _of_task(task)
    if not task.is_on_graphs and graph.feature_columns and not graph.follows_papers:
        of_columns = _FOR_COLUMNS if task.is_regression else {}
        settings = settings.updated({**of_columns, "is_left_to_validation": True})
    # Summing a row of measurements would add grams to years.
    return replace(settings, normalize_features=False) if has_measurements(graph) else settings


def _for_node_classes(graph: Graph) -> Settings:
    if graph.features is None and not graph.feature_columns:
        return FEATURELESS
    has_words = graph.features is not None and not has_measurements(graph)
    return PAPER if graph.follows_papers or has_words else COLUMNS


def natural_settings(data: Dataset) -> Settings:
    """The recipe for what the data has to predict: classes, or else numbers or edge classes."""
    is_numeric = data.numeric_target and not data.target
    if not isinstance(data, Graph):
        return recipe(Task.GRAPH_REGRESSION if is_numeric else Task.GRAPH_CLASSIFICATION, data)
    if data.edge_target and not data.target:
        return recipe(Task.EDGE_CLASSIFICATION, data)
    return recipe(Task.NODE_REGRESSION if is_numeric else Task.NODE_CLASSIFICATION, data)


def defaults_for(task: Task, data: Dataset, own: Settings, model: str = "") -> Settings:
    """A set's `own` settings suit both its tasks. A graph's suit one, and others have a recipe."""
    if task.is_on_graphs and own.task.is_on_graphs:
        settings = _FOR_THE_OTHER_TASK.get((own, task)) or own.for_task(task)
    else:
        settings = own if task is own.task else recipe(task, data)
    if model in ("", settings.model):
        return settings
    of_the_graph = settings.changes_from(of_model(settings.model, task))
    if not (MODELS[model].reads_edges or settings.pooling_record.is_global):
        of_the_graph.pop("pooling", None)  # A hierarchy would bring the edges back in.
    if MODELS[model].has_attention and not whole_graph(data).follows_papers:
        of_the_graph.pop("hidden", None)  # Each of its heads would have a table's whole width.
    if fixed := settings.model_record.fixed:  # A project's own model left it no say in these.
        usual = recipe(task, data).changes_from(_of_task(task))
        of_the_graph |= {name: usual[name] for name in usual.keys() & fixed}
    return of_model(model, task).updated(of_the_graph)


def resolve(data: Dataset, own: Settings, choices: Mapping[str, Value]) -> Settings:
    """Apply the choices that are settings. Without a task, the target or the head implies one."""
    given = {key: SETTINGS[key].parse(key, v) for key, v in choices.items() if key in SETTINGS}
    task = Task(str(given["task"])) if "task" in given else _implied_task(data, own.task, given)
    return defaults_for(task, data, own, str(given.get("model", ""))).updated(given)


def _implied_task(data: Dataset, task: Task, given: Mapping[str, Value]) -> Task:
    target = str(given.get("target", "")).casefold()
    if not isinstance(data, Graph):
        if not target:
            return task
        is_class = target == data.target.casefold()
        return Task.GRAPH_CLASSIFICATION if is_class else Task.GRAPH_REGRESSION
    if target:
        columns = {column.casefold(): column for column in data.nodes}
        if target == data.target.casefold():
            return Task.NODE_CLASSIFICATION
        if target in columns:
            is_number = target == data.numeric_target.casefold() or is_quantity(
                data.nodes[columns[target]]
            )
            return Task.NODE_REGRESSION if is_number else Task.NODE_CLASSIFICATION
        if target in data.edges.columns.str.casefold():
            return Task.EDGE_CLASSIFICATION
        return Task.NODE_REGRESSION if "," in target else task
    if "head" in given and given["head"] not in HEADS[task]:
        return next(other for other, heads in HEADS.items() if given["head"] in heads)
    return task

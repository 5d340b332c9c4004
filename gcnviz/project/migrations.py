"""From what an earlier release stored to today's format.

A project keeps its node order, split, inputs and scores, whatever the defaults have become. So
each step writes the old behaviour down in today's terms, and no other module knows of it.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gcnviz.graphs.columns import find_column
from gcnviz.graphs.encodings import Encoding, Kind, plain_kind
from gcnviz.graphs.encodings.categories import Categories
from gcnviz.graphs.encodings.numbers import Numbers
from gcnviz.graphs.graph import Dataset, Graph, whole_graph, with_whole_graph
from gcnviz.graphs.leaks import copies_of_target, hides_weights
from gcnviz.nn.stored_names import renamed_from_version_1
from gcnviz.project.members import Members
from gcnviz.settings import Inputs, Settings, Task

Json = dict[str, Any]


def upgraded_graph(graph: Json, version: int) -> Json:
    """Version 1 trained all data as the papers do."""
    return graph | {"follows_papers": True} if version < 2 else graph


def upgraded_manifest(manifest: Json, members: Members) -> Json:
    if manifest["version"] >= 2:
        return manifest
    settings = manifest["settings"]
    # Version 1 gave the eigenvectors to every network on a set, and to none on a single graph.
    inputs = Inputs.EIGENVECTORS if manifest["set"] and settings["eigenvectors"] else Inputs.GIVEN
    return manifest | {
        "settings": settings | {"inputs": inputs},
        "graph": upgraded_graph(manifest["graph"], 1),
        "run": manifest["run"] and _upgraded_run(manifest["run"], settings["model"], members),
    }


def with_encodings_of(version: int, data: Dataset) -> Dataset:
    """Version 1 marked no gaps in numbers, and gave every value of a category its own feature."""
    if version >= 2:
        return data
    graph, encodings = whole_graph(data), dict[str, Encoding]()
    for name in graph.feature_columns:
        if plain_kind(column := graph.nodes[name]) is Kind.NUMBER:
            encodings[name] = replace(Numbers.fit(column), marks_gaps=False)
        else:
            encodings[name] = Categories.of_all(column)
    graph = replace(graph, encodings=encodings)
    return with_whole_graph(data, graph)


def with_inputs_of(version: int, data: Dataset, settings: Settings) -> tuple[Dataset, Settings]:
    """Allow the leaks that version 1 missed, as its weights were trained on them."""
    if version >= 2 or not isinstance(data, Graph):
        return data, settings
    leaking = replace(settings, allow_leaks=True)
    if settings.task is Task.EDGE_CLASSIFICATION:
        then, now = (hides_weights(data, each) for each in (leaking, settings))
        return data, leaking if then != now else settings
    then_left_out, now_left_out = _exact_copies(data, settings), copies_of_target(data, settings)
    if then_left_out == now_left_out:
        return data, settings
    features = tuple(name for name in data.feature_columns if name not in then_left_out)
    has_leaked = any(name in features for name in now_left_out)
    return replace(data, feature_columns=features), leaking if has_leaked else settings


def _upgraded_run(run: Json, model: str, members: Members) -> Json:
    tested = len(members.get(run["problem"]["split"]["test"], "i", None))
    snapshots, checkpoint = run["snapshots"], run["checkpoint"]
    if checkpoint:  # A recording's weights have the names of someone else's model.
        weights = {renamed_from_version_1(k, model): v for k, v in snapshots["weights"].items()}
        snapshots = snapshots | {"weights": weights}
        moments = {}
        for key, member in checkpoint["moments"].items():
            kind, _, name = key.partition("/")
            moments[f"{kind}/{renamed_from_version_1(name, model)}"] = member
        checkpoint = checkpoint | {"moments": moments}
    return run | {
        "tested": tested,
        "trained_earlier": [],
        "problem": run["problem"] | {"planned_tests": tested},
        "snapshots": snapshots | {"raw_epochs": [], "raw_output": None},
        "checkpoint": checkpoint,
    }


def _exact_copies(graph: Graph, settings: Settings) -> list[str]:
    """The columns that version 1 left out: those that match the classes on every row."""
    target = settings.target or graph.target
    if settings.task is not Task.NODE_CLASSIFICATION or not target:
        return []
    column = find_column(graph.nodes, target)
    codes, names = pd.factorize(graph.nodes[column])
    others = [name for name in graph.feature_columns if name != column and len(names) < len(codes)]
    return [name for name in others if np.array_equal(pd.factorize(graph.nodes[name])[0], codes)]

"""What `info` and `spectrum` print."""

import json
import sys
from collections.abc import Iterable, Mapping

import numpy as np

from gcnviz.graphs.columns import Classes, classes_of
from gcnviz.graphs.features import given_features
from gcnviz.graphs.graph import Dataset, GraphSet, whole_graph
from gcnviz.project.file import Project
from gcnviz.settings import Laplacian, Settings, Task
from gcnviz.spectral.spectrum import lambda_max, lowest
from gcnviz.wording import yes_or_no


def show_info(project: Project, as_json: bool) -> None:
    data, settings, run = project.data, project.settings, project.run
    graph = whole_graph(data)
    counts: dict[str, int | list[str]] = {
        "graphs": len(data) if isinstance(data, GraphSet) else 1,
        "nodes": graph.node_count,
        "edges": graph.edge_count,
        "self_loops": graph.self_loops,
        "components": len(graph.components),
        "weighted": graph.is_weighted,
        "features": given_features(graph, settings).shape[1],
        "classes": int(np.count_nonzero(_classes(data, settings).sizes)),
    }
    if run:
        # A recording has no epoch before training: each of its steps is one.
        epochs = run.epoch + 1 if run.is_recorded else run.epoch
        counts |= {"layers": list(run.snapshots[0].layers), "epochs": epochs}
    if as_json:
        print(json.dumps(counts | {"notes": graph.notes}))
    else:
        print_rows({name.replace("_", "-"): _readable(value) for name, value in counts.items()})
        for note in graph.notes:
            print(f"note: {note}")


def show_spectrum(data: Dataset, count: int, kind: Laplacian, as_json: bool) -> None:
    graph = whole_graph(data)
    values, largest = lowest(graph, count, kind).values.tolist(), lambda_max(graph, kind)
    if as_json:
        print(json.dumps({"eigenvalues": values, "lambda_max": largest}))
    else:
        rows = {f"lambda {rank}": value for rank, value in enumerate(values, start=1)}
        print_rows(
            {name: f"{value:.8g}" for name, value in (rows | {"lambda max": largest}).items()}
        )
    print_notes(graph.notes)


def print_rows(rows: Mapping[str, str]) -> None:
    width = max(map(len, rows))
    for name, value in rows.items():
        print(f"{name:<{width}}  {value}")


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"note: {note}", file=sys.stderr)


def _classes(data: Dataset, settings: Settings) -> Classes:
    """The classes of whatever the task classifies, and otherwise of the nodes."""
    if isinstance(data, GraphSet):
        named = "" if settings.task.is_regression else settings.target
        return classes_of(data.table, named or data.target)
    if settings.task is Task.EDGE_CLASSIFICATION:
        return classes_of(data.edges, settings.target or data.edge_target)
    named = settings.target if settings.task is Task.NODE_CLASSIFICATION else ""
    return classes_of(data.nodes, named or data.target)


def _readable(value: int | list[str]) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return yes_or_no(value) if isinstance(value, bool) else f"{value:,}"

"""What `info` and `spectrum` print."""

import json
import sys
from collections.abc import Iterable, Mapping

import numpy as np

from gcnviz.graphs.columns import classes_of, given_features
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.settings import Laplacian, Settings
from gcnviz.spectral.spectrum import lambda_max, lowest


def show_info(data: Dataset, settings: Settings, as_json: bool) -> None:
    graph = whole_graph(data)
    is_set = isinstance(data, GraphSet)
    labelled = data.table if isinstance(data, GraphSet) else graph.nodes
    counts = {
        "graphs": len(labelled) if is_set else 1,
        "nodes": graph.node_count,
        "edges": graph.edge_count,
        "self_loops": graph.self_loops,
        "components": len(graph.components),
        "weighted": graph.is_weighted,
        "features": given_features(graph, "" if is_set else settings.target).shape[1],
        "classes": int(
            np.count_nonzero(classes_of(labelled, settings.target or data.target).sizes)
        ),
    }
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


def whole_graph(data: Dataset) -> Graph:
    return data.union if isinstance(data, GraphSet) else data


def print_rows(rows: Mapping[str, str]) -> None:
    width = max(map(len, rows))
    for name, value in rows.items():
        print(f"{name:<{width}}  {value}")


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"note: {note}", file=sys.stderr)


def _readable(value: int) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else f"{value:,}"

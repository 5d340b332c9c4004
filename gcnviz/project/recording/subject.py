"""What a recording is about, from the data, the task and the split that a Recorder is given."""

from collections.abc import Mapping
from typing import Any

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, GraphSet
from gcnviz.project.recording.batches import Placement
from gcnviz.project.recording.numbers import as_numbers, row_numbers
from gcnviz.project.recording.recording import Recording
from gcnviz.project.recording.splits import with_split
from gcnviz.settings import SETTINGS, Task


def recording_of(
    data: Dataset, name: str | None, split: int | str | Mapping[str, Any] | None
) -> Recording:
    task = Task(str(SETTINGS["task"].parse("task", name))) if name else None
    if not (split is None or isinstance(split, int | str | Mapping)):
        raise UserError("split must map train, validation and test to rows, or name a mask column.")
    is_on_edges = task and not (task.is_on_nodes or task.is_on_graphs)
    if isinstance(data, GraphSet):
        if not _is_about_graphs(data, task):
            if isinstance(split, Mapping) and not is_on_edges:
                split = _in_node_numbers(split, data)
            data = data.union
    elif task and task.is_on_graphs:
        raise UserError(f"{task} needs many graphs; give the Recorder a data set or a list.")
    parts = split if isinstance(split, Mapping) else None
    if is_on_edges:
        return Recording(data, None, task=task, parts=parts)
    return Recording(*with_split(data, split), task=task, parts=parts)


def _is_about_graphs(graphs: GraphSet, task: Task | None) -> bool:
    """A set whose labels are on its nodes is recorded as the one graph that the model sees."""
    if task:
        return task.is_on_graphs
    union = graphs.union
    has_node_labels = union.target or union.numeric_target or "y 0" in union.nodes
    return not (has_node_labels and graphs.table.columns.empty)


def _in_node_numbers(split: Mapping[str, Any], graphs: GraphSet) -> Mapping[str, Any]:
    """Such a set is usually split by graphs. Rows that all could be graphs are taken for them."""
    given = {part: as_numbers(rows, f"split[{part!r}]") for part, rows in split.items()}
    for rows in given.values():
        if (len(rows) != len(graphs)) if rows.dtype == bool else (rows >= len(graphs)).any():
            return split
    return {
        part: Placement.of_rows(graphs, row_numbers(rows, len(graphs), f"split[{part!r}]")).nodes
        for part, rows in given.items()
    }

"""Which rows someone's model trains on, as the Recorder is told."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, Graph, GraphSet, row_count
from gcnviz.project.recording.numbers import row_numbers
from gcnviz.training.splits import PARTS, Split, own_split


def with_split(
    data: Dataset, choice: int | str | Mapping[str, Any] | None
) -> tuple[Dataset, Split | None]:
    """Return the split, if one is known, and the data with no other, for our models to train on."""
    if isinstance(choice, Mapping):
        count = row_count(data)
        split = split_of_rows(choice, count)
        if isinstance(data, Graph):
            nodes = data.nodes.assign(split=split.roles(count).astype("str"))
            data = replace(data, nodes=nodes, splits=("split",))
        return data, split
    columns = () if isinstance(data, GraphSet) else data.splits
    if choice is None and len(columns) > 1:
        raise UserError(
            f"The masks hold {len(columns)} splits; say which one the model trains on, as split=0."
        )
    if isinstance(data, Graph) and columns:
        by_choice: dict[Any, str] = {None: columns[0], **dict(enumerate(columns))}
        by_choice |= {column: column for column in columns}
        if choice not in by_choice:
            raise UserError(f"There is no split {choice!r}; choose from 0 to {len(columns) - 1}.")
        data = replace(data, splits=(by_choice[choice],))
        return data, own_split(data, np.arange(data.node_count), 0)
    if choice is not None:
        raise UserError(
            "This data has no masks; give split as a mapping from train and test to rows."
        )
    return data, None


def split_of_rows(parts: Mapping[str, Any], count: int) -> Split:
    if unknown := [name for name in parts if name not in PARTS]:
        raise UserError(f"split has a part {unknown[0]!r}; name them {', '.join(PARTS)}.")
    found = [
        np.unique(row_numbers(parts.get(name, []), count, f"split[{name!r}]")) for name in PARTS
    ]
    if (uses := np.bincount(np.concatenate(found), minlength=count)).max() > 1:
        raise UserError(f"Row {uses.argmax()} is in two parts of split; keep it in one.")
    return Split(*found)

"""Where the rows of a mini-batch belong among all of the data's nodes or graphs."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, GraphSet, Integers, row_count
from gcnviz.project.recording.numbers import row_numbers


@dataclass(frozen=True, eq=False)
class Placement:
    """The `rows` that a batch answers for, and the number of each of its `nodes` in the data.

    The rows of a set are graphs, of these `sizes`. Those of a graph are the batch's first nodes.
    """

    rows: Integers
    nodes: Integers
    sizes: Integers

    @classmethod
    def of_rows(cls, data: Dataset, rows: Integers) -> Self:
        if not isinstance(data, GraphSet):
            return cls(rows, rows, np.array([len(rows)]))
        starts, sizes = data.offsets[rows], data.offsets[rows + 1] - data.offsets[rows]
        return cls(rows, np.repeat(starts, sizes) + places_within(sizes), sizes)

    @classmethod
    def of_all(cls, data: Dataset) -> Self:
        return cls.of_rows(data, np.arange(row_count(data)))

    @classmethod
    def of_subgraph(cls, data: Dataset, batch: Any) -> Self:
        """A sampler puts the `batch_size` nodes that it was asked for first.

        The others lack some of their neighbours, so what the model makes of them is not kept.
        """
        if (numbers := getattr(batch, "n_id", None)) is not None:
            nodes = row_numbers(numbers, row_count(data), "n_id")
            rows = nodes[: getattr(batch, "batch_size", None)]
            return cls(rows, nodes, np.array([len(nodes)]))
        if batch.num_nodes != row_count(data):
            raise UserError(
                "This batch does not say which nodes it has; set data.n_id = "
                "torch.arange(data.num_nodes) before sampling, or give add() their numbers."
            )
        return cls.of_all(data)


def places_within(sizes: Integers) -> Integers:
    """Each node's number in its own graph, for graphs of these sizes, one after another."""
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)

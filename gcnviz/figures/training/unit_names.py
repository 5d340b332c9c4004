"""What the columns of a layer are called."""

from functools import lru_cache

import numpy as np

from gcnviz.analysis.layers.explanations import NetworkInputs
from gcnviz.settings import Head
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot


def unit_names(run: Run, snapshot: Snapshot, layer: int) -> tuple[str, ...]:
    """A layer that is itself the answer has a column for each class, or for each target."""
    values, problem = list(snapshot.layers.values())[layer], run.problem
    if run.is_recorded:
        is_answer = np.array_equal(values, snapshot.as_given, equal_nan=True)
    else:
        is_answer = layer == len(snapshot.layers) - 1 and run.settings.head is Head.CONVOLUTION
    names = problem.classes.names
    if problem.targets is not None:
        # Our networks learn a standardised target.
        names = tuple(name if run.is_recorded else f"{name}, in σ" for name in problem.targets)
    return names if is_answer and len(names) == values.shape[1] else numbered(values.shape[1])


def input_names(inputs: NetworkInputs) -> tuple[str, ...]:
    """A feature that comes from a table is named for its column."""
    names = list(numbered(inputs.features.shape[1]))
    for column, parts in inputs.columns.items():
        for place, part in parts.items():
            names[place] = f"{column}: {part}" if part else column
    return tuple(names)


@lru_cache(maxsize=16)
def numbered(count: int) -> tuple[str, ...]:
    return tuple(f"unit {k + 1}" for k in range(count))

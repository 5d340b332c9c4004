"""What a recording keeps besides its layers. Our own models work these out from their weights."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from numpy.typing import NDArray


class Detail(StrEnum):
    """Each is a matrix, with NaN in the rows that the model has not seen or has dropped.

    The nodes of a set are those of its union, and arcs are in the order of `graphs.arcs`.

    Attributes:
        PAIRS: two nodes and a label for each row of the output, if not those of the first epoch.
        NODE_LAYER: for a set, a layer's row for each node.
        ATTENTION: a layer's coefficient for each arc and head.
        ASSIGNMENT: a pooling's matrix C, with a row for each node.
        GATES: the score of each node that a level of top-k pooling keeps.
        NODE_VALUES, EDGE_VALUES, GRAPH_VALUES: a script's own number for each node, arc or graph.
    """

    PAIRS = "pairs"
    NODE_LAYER = "node layer"
    ATTENTION = "attention"
    ASSIGNMENT = "assignment"
    GATES = "gates"
    NODE_VALUES = "node values"
    EDGE_VALUES = "edge values"
    GRAPH_VALUES = "graph values"


POOLED = "pooled"
"""The name of a recorded set's layer that has the vector which comes out of the pooling."""
VALUES = (Detail.NODE_VALUES, Detail.EDGE_VALUES, Detail.GRAPH_VALUES)
Key = tuple[Detail, str]
"""A kind of detail, and the name of its layer, level or values."""
Details = Mapping[Key, NDArray[Any]]

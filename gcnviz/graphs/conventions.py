"""From any list of arcs to a `Graph`, with a note for each thing that had to change."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gcnviz.errors import UserError, counted
from gcnviz.graphs.graph import Graph

MAX_NODES = 1_000_000
MAX_EDGES = 10_000_000
HEAVIEST = 1e100


def check_size(nodes: int, edges: int = 0) -> None:
    for count, limit, noun in ((nodes, MAX_NODES, "nodes"), (edges, MAX_EDGES, "edges")):
        if count > limit:
            raise UserError(f"{count:,} {noun} are past the limit of {limit:,}; use fewer.")


def node_table(names: int | Iterable[object], **columns: Any) -> pd.DataFrame:
    """Return a node table with these names, or with this many nodes named from 0."""
    listed = range(names) if isinstance(names, int) else names
    index = pd.Index(listed if isinstance(listed, range | pd.Index) else list(listed)).astype(str)
    return pd.DataFrame(columns, index=index)


def build_graph(
    nodes: pd.DataFrame,
    arcs: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    columns: pd.DataFrame | None = None,
    directed: bool = False,
    notes: Iterable[str] = (),
    **attributes: Any,
) -> Graph:
    """Return the undirected graph of `arcs`, an m × 2 array of node numbers.

    Without weights a pair has weight 1 however often it is listed. With them, repeats in one
    direction add up and the two directions merge by their maximum. A blank weight is NaN.
    `columns` has a row of attributes for each arc; where a pair's arcs disagree, it has no value.
    Further keyword arguments become attributes of the graph.
    """
    ends = np.asarray(arcs, dtype=np.int64).reshape(-1, 2)
    check_size(len(nodes))
    said = list(notes)
    if directed:
        said.append("The graph was directed and has been made undirected.")

    signed = np.ones(len(ends)) if weights is None else np.asarray(weights, dtype=np.float64)
    if (np.abs(signed) > HEAVIEST).any():
        raise UserError(
            f"A weight is over {HEAVIEST:g}, too large to compute with; scale them down."
        )
    is_loop, is_zero = ends[:, 0] == ends[:, 1], signed == 0
    self_loops = len(np.unique(ends[is_loop, 0]))
    if self_loops:
        said.append(f"Dropped the self-loop of {counted(self_loops, 'node')}.")
    if is_zero.any():
        said.append(f"Dropped {counted(int(is_zero.sum()), 'edge')} of weight 0.")
    kept = ~(is_loop | is_zero)
    ends, signed = ends[kept], signed[kept]
    if blanks := int(np.isnan(signed).sum()):
        said.append(f"Read {counted(blanks, 'blank weight')} as 1.")

    numbers = np.minimum(*ends.T) * len(nodes) + np.maximum(*ends.T)
    keys, pair = np.unique(numbers, return_inverse=True)
    check_size(len(nodes), len(keys))
    source, target = np.divmod(keys, max(len(nodes), 1))
    edges = pd.DataFrame({"source": source, "target": target, "weight": 1.0})
    if weights is not None:
        direction = 2 * pair + (ends[:, 0] > ends[:, 1])
        totals = np.bincount(direction, np.abs(np.nan_to_num(signed, nan=1)), 2 * len(keys))
        edges["weight"] = totals.reshape(-1, 2).max(axis=1).astype(np.float64)
    if repeats := len(ends) - len(keys):
        rule = ": weights in one direction add up, and the larger direction is kept"
        said.append(
            f"Merged {counted(repeats, 'repeated or reversed edge')}"
            f"{'' if weights is None else rule}."
        )
    if columns is not None and columns.shape[1]:
        by_pair = columns[kept].groupby(pair)
        merged = by_pair.first().where(by_pair.nunique() == 1) if repeats else by_pair.first()
        edges = edges.join(merged.rename(columns={name: f"{name} (as read)" for name in edges}))
    if (signed < 0).any():
        positive, negative = (np.bincount(pair, s, len(keys)) > 0 for s in (signed > 0, signed < 0))
        sign = pd.Series(np.where(positive, "positive", "negative"))
        edges["sign"] = sign.where(positive != negative)
        attributes["edge_target"] = "sign"
        said.append("Negative weights keep their magnitude, and the sign is an edge class.")
    return Graph(nodes, edges, notes=tuple(said), self_loops=self_loops, **attributes)

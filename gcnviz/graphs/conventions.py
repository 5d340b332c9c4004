"""From any list of arcs to a `Graph`, with a note for each thing that had to change."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Floats, Graph, Integers, Mask
from gcnviz.wording import counted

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

    Without weights a pair has weight 1 however often it is listed. With them, its arcs add up with
    their signs, unless every edge is listed both ways with equal weights. A blank weight is NaN.
    `columns` has a row of attributes for each arc; where a pair's arcs disagree, it has no value.
    Further keyword arguments become attributes of the graph.
    """
    ends = np.asarray(arcs, dtype=np.int64).reshape(-1, 2)
    check_size(len(nodes))
    said = list(notes)
    if directed:
        said.append("The graph was directed and has been made undirected.")

    signed: Floats = np.ones(len(ends)) if weights is None else np.asarray(weights, dtype=float)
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
    ends, signed = ends[kept], _with_blanks_filled(signed[kept], said)

    numbers = np.minimum(*ends.T) * len(nodes) + np.maximum(*ends.T)
    keys, pair = np.unique(numbers, return_inverse=True)
    check_size(len(nodes), len(keys))
    source, target = np.divmod(keys, max(len(nodes), 1))
    totals, rule = _merged_weights(signed, pair, ends[:, 0] > ends[:, 1])
    edges = pd.DataFrame({"source": source, "target": target, "weight": totals})
    if repeats := len(ends) - len(keys):
        said.append(f"Merged {counted(repeats, 'repeated or reversed edge')}{rule}.")
    if columns is not None and columns.shape[1]:
        by_pair = columns[kept].groupby(pair)
        merged = by_pair.first().where(by_pair.nunique() == 1) if repeats else by_pair.first()
        edges = edges.join(merged.rename(columns={name: f"{name} (as read)" for name in edges}))

    if cancelled := int((totals == 0).sum()):
        said.append(f"Dropped {counted(cancelled, 'edge')} whose weights add up to 0.")
        edges = edges[totals != 0].reset_index(drop=True)
    if negative := int((totals < 0).sum()):
        said.append(
            f"Kept {counted(negative, 'negative edge')} out of the adjacency matrix A. Such edges "
            "are drawn dotted, and only edge classification passes messages along them."
        )
        if "sign" not in edges:
            edges["sign"] = np.where(edges["weight"] > 0, "positive", "negative")
            attributes["edge_target"] = "sign"
    return Graph(nodes, edges, notes=tuple(said), self_loops=self_loops, **attributes)


def _with_blanks_filled(weights: Floats, notes: list[str]) -> Floats:
    """An edge with no weight is taken for one of the usual strength."""
    is_blank = np.isnan(weights)
    if is_blank.all() or not is_blank.any():
        return np.nan_to_num(weights, nan=1)
    median = float(np.median(np.abs(weights[~is_blank])))
    notes.append(f"Read {counted(int(is_blank.sum()), 'blank weight')} as the median, {median:g}.")
    return np.where(is_blank, median, weights)


def _merged_weights(weights: Floats, pair: Integers, is_reversed: Mask) -> tuple[Floats, str]:
    """Return the weight of each pair, and the end of a sentence that says how it was found."""
    count = int(pair.max(initial=-1)) + 1
    if (weights == 1).all():  # A column of ones only says that the edges are there.
        return np.ones(count), ""
    forth = np.bincount(pair[~is_reversed], weights[~is_reversed], count)
    back = np.bincount(pair[is_reversed], weights[is_reversed], count)
    if forth.any() and np.allclose(forth, back, rtol=1e-6, atol=0):
        totals, rule = forth, ", as each is listed both ways with one weight"
    else:
        totals, rule = forth + back, " by adding their weights"
    # 0.1 + 0.2 − 0.3 leaves a rounding error.
    is_cancelled = np.abs(totals) < 1e-12 * np.bincount(pair, np.abs(weights))
    return np.where(is_cancelled, 0, totals), rule

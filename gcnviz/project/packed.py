"""Words for a link: a small graph, as a project file's `graph` with its arrays written in, and
a sign for each node.
"""

import base64
import json
import zlib
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Graph, Integers, Mask
from gcnviz.project.manifest import VERSION, StoredGraph
from gcnviz.project.members import Members, require
from gcnviz.project.migrations import upgraded_graph
from gcnviz.project.stored_data import restore_graph, store_graph

MOST_LETTERS = 6000
"""Proxies commonly refuse an address over 8 kB."""
_MOST_ENTRIES, _MOST_BYTES = 5000, 2**20


@lru_cache(maxsize=64)
def _packed(graph: Graph) -> str:
    if graph.positions is not None:
        graph = replace(graph, positions=graph.positions.round(3))
    members = Members()
    stored = store_graph(graph, members, has_weights=False).model_dump(exclude_defaults=True)
    arrays = {name: [each.dtype.name, each.tolist()] for name, each in members.arrays.items()}
    text = json.dumps([VERSION, stored, arrays], separators=(",", ":"))
    return _as_word(text.encode())


def may_fit(graph: Graph) -> bool:
    """A quick look at the nodes and edges alone."""
    return graph.node_count + graph.edge_count <= _MOST_ENTRIES


def packed(graph: Graph) -> str:
    """Return "" for a graph that is too large."""
    entries = graph.nodes.size + graph.node_count + graph.edge_count
    if entries + (0 if graph.features is None else graph.features.nnz) > _MOST_ENTRIES:
        return ""
    return word if len(word := _packed(graph)) <= MOST_LETTERS else ""


def unpacked(word: str) -> Graph:
    try:
        version, stored, arrays = json.loads(_from_word(word))
        require(version <= VERSION, "the version")
        require(all(np.dtype(kind).kind in "biuf" for kind, _ in arrays.values()), "the arrays")
        members = Members({name: np.array(values, kind) for name, (kind, values) in arrays.items()})
        graph = StoredGraph.model_validate(upgraded_graph(stored, version))
        if graph.positions:  # An empty list has lost its shape.
            members.arrays[graph.positions] = members.arrays[graph.positions].reshape(-1, 2)
        return restore_graph(graph, members)
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
        zlib.error,
    ):
        raise UserError("Its drawing is cut short or damaged; copy the whole address.") from None


def packed_signs(signs: Integers | Mask) -> str:
    """−1, 0 or 1 for each node."""
    return _as_word(signs.astype(np.int8).tobytes())


def unpacked_signs(word: str, count: int) -> Integers:
    try:
        signs = np.frombuffer(_from_word(word), np.int8)
        require(len(signs) == count and np.isin(signs, (-1, 0, 1)).all(), "the signs")
    except (ValueError, zlib.error):
        raise UserError("Its marked nodes are cut short, or are those of another graph.") from None
    return signs


def _as_word(content: bytes) -> str:
    return base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")


def _from_word(word: str) -> bytes:
    return zlib.decompressobj().decompress(base64.urlsafe_b64decode(word + "=="), _MOST_BYTES)

"""One epoch of a recording, put together from a pass over all of the data or from mini-batches."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from scipy.special import softmax

from gcnviz.errors import UserError
from gcnviz.graphs.arcs import Arcs
from gcnviz.graphs.graph import Dataset, Floats, GraphSet, Integers, row_count, whole_graph
from gcnviz.project.recording.batches import Placement
from gcnviz.project.recording.numbers import as_numbers
from gcnviz.project.recording.passes import Coefficients, Pass
from gcnviz.sources.geometric import as_array, entries_of
from gcnviz.training.details import POOLED, Detail, Key

_LARGEST = 1e30


class Epoch:
    """Arrays with a row for everything in the data, which is NaN until a pass has filled it.

    A row that is filled twice keeps the later pass.
    """

    def __init__(self, data: Dataset) -> None:
        self._data, self._graph = data, whole_graph(data)
        self.layers: dict[str, Floats] = {}
        self.output: Floats | None = None
        self.details: dict[Key, Floats] = {}
        self.weights: dict[str, torch.Tensor] = {}
        self.notes: list[str] = []
        self.is_from_training = np.zeros(row_count(data), bool)

    def take(self, found: Pass, names: Sequence[str], at: Placement) -> None:
        if silent := [name for name in names if found.layers.get(name) is None]:
            raise UserError(
                f"Layer {silent[0]!r} has given no tensor yet; record it after the forward pass."
            )
        survivors = self._take_kept(found, at)
        for name in names:
            array, before = self.finite(found.layers[name]), found.poolings_before.get(name, 0)
            if isinstance(self._data, GraphSet):
                self._take_pooled(found, name, names, at)
                self._take_layer_of_set(name, array, at, survivors[before::-1])
            else:
                self._take_layer_of_graph(name, array, at, survivors[before::-1])
        for name, coefficients in found.attention.items():
            self._take_attention(name, coefficients, at)
        self.is_from_training[at.rows], self.weights = found.is_training, found.weights

    def take_output(self, output: Any, at: Placement) -> None:
        rows = self._as_rows(self.finite(output), at, "The output")
        self.output = _filled(self.output, row_count(self._data), at.rows, rows, "The output")

    def take_assignment(self, assignment: Any, at: Placement) -> None:
        """PyTorch Geometric's dense poolings take scores, and apply the softmax themselves."""
        array = self.finite(as_numbers(assignment, "The assignment"))
        rows = _without_padding(array, at)
        if rows.ndim != 2 or len(rows) != len(at.nodes):
            raise UserError(
                f"The assignment has the shape {array.shape}; it needs {len(at.nodes):,} rows, one "
                "a node, and a column for each cluster."
            )
        if (rows < 0).any() or not np.allclose(rows.sum(axis=1), 1, atol=1e-2):
            rows = softmax(rows, axis=1)
        self._fill_nodes((Detail.ASSIGNMENT, ""), at.nodes, rows)

    def finite(self, values: Any) -> Floats:
        """The user's training must go on, so a diverged epoch is noted and not refused."""
        array = as_array(values).astype(np.float32, copy=False)
        if array.size and not -_LARGEST < array.min() <= array.max() < _LARGEST:
            self.notes.append("Some recorded values were NaN or infinite, and are shown as 0.")
            return np.where(np.abs(array) < _LARGEST, array, 0)
        return array

    def _take_kept(self, found: Pass, at: Placement) -> list[Integers]:
        """Return the places in the batch of all its nodes, and of those that each pooling keeps."""
        survivors: list[Integers] = [np.arange(len(at.nodes))]
        for level, (among, rows, scores) in enumerate(found.kept, 1):
            below = next((each for each in survivors[::-1] if len(each) == among), None)
            if below is None:
                break
            survivors.append(below[as_array(rows)])
            gates = np.full((len(at.nodes), 1), np.nan, np.float32)
            gates[survivors[-1], 0] = self.finite(scores)
            self._fill_nodes((Detail.GATES, str(level)), at.nodes, gates)
        return survivors

    def _take_layer_of_graph(
        self, name: str, array: Floats, at: Placement, survivors: list[Integers]
    ) -> None:
        kept = next((each for each in survivors[:-1] if len(each) == len(array)), None)
        if kept is not None:
            self.notes.append(f"Layer {name!r} is shown as 0 on the nodes that a pooling dropped.")
            array, some = np.zeros((len(at.nodes), *array.shape[1:]), np.float32), array
            array[kept] = some
        self._fill_layer(name, at, self._as_rows(array, at, f"Layer {name!r}"))

    def _take_layer_of_set(
        self, name: str, array: Floats, at: Placement, survivors: list[Integers]
    ) -> None:
        rows, key = _without_padding(array, at), (Detail.NODE_LAYER, name)
        kept = next((each for each in survivors if len(each) == len(rows)), None)
        if kept is None or (len(rows) == len(at.rows) and key not in self.details):
            self._fill_layer(name, at, self._as_rows(array, at, f"Layer {name!r}"))
            return
        self.notes.append("A layer with a row for each node is shown as each graph's mean.")
        by_node = np.zeros((len(at.nodes), rows[0].size), np.float32)
        by_node[kept] = rows.reshape(len(rows), -1)
        is_kept, starts = np.zeros(len(at.nodes), int), np.cumsum(at.sizes) - at.sizes
        is_kept[kept] = 1
        counts = np.add.reduceat(is_kept, starts).clip(1)
        self._fill_layer(name, at, np.add.reduceat(by_node, starts) / counts[:, None])
        by_node[is_kept == 0] = np.nan
        self._fill_nodes(key, at.nodes, by_node)

    def _take_pooled(self, found: Pass, name: str, names: Sequence[str], at: Placement) -> None:
        """Pooling is usually a function, which has no hook. Its result is what comes in next."""
        given, earlier = found.inputs.get(name), names[: names.index(name)]
        follows_nodes = all((Detail.NODE_LAYER, each) in self.details for each in earlier)
        if given is None or POOLED in names or not (earlier and follows_nodes):
            return
        is_on_nodes = (Detail.NODE_LAYER, name) in self.details
        if given.ndim == 2 and len(given) == len(at.rows) and not is_on_nodes:
            self._fill_layer(POOLED, at, self.finite(given))

    def _take_attention(self, name: str, coefficients: Coefficients, at: Placement) -> None:
        if isinstance(self._data, GraphSet):
            self.notes.append("Attention is kept only on a single graph, and not on a set.")
            return
        edges, values = coefficients
        if isinstance(edges, torch.Tensor) and edges.layout is torch.strided:
            senders, receivers = as_array(edges)
        else:
            (receivers, senders), _ = entries_of(edges)
        arcs, heads = Arcs.of(self._graph), self.finite(values).reshape(len(values), -1)
        places = arcs.places_of(at.nodes[senders], at.nodes[receivers])
        is_wanted = receivers < len(at.rows)
        if len(heads) != len(places) or (places[is_wanted] < 0).any():
            self.notes.append(f"Layer {name!r} attends along other edges, so that is not kept.")
            return
        # An edge that is listed twice has two coefficients, and they add up.
        places, totals = places[is_wanted], torch.zeros(len(arcs), heads.shape[1])
        totals.index_add_(0, torch.from_numpy(places), torch.from_numpy(heads[is_wanted]))
        key, is_new = (Detail.ATTENTION, name), np.zeros(self._graph.node_count, bool)
        is_new[at.rows] = True
        if key in self.details:
            self.details[key][is_new[arcs.receivers]] = np.nan
        rows = totals.numpy()[places]
        self.details[key] = _filled(self.details.get(key), len(arcs), places, rows, "Attention")

    def _as_rows(self, array: Floats, at: Placement, what: str) -> Floats:
        """One row for each node or graph. Further dimensions, such as heads, lie side by side."""
        is_set = isinstance(self._data, GraphSet)
        counts = (len(at.rows),) if is_set else (len(at.rows), len(at.nodes))
        if array.ndim > 2 and len(array) == 1 and array.shape[1] in counts:
            array = array[0]
        if is_set and len(at.rows) == 1 and array.ndim == 1:
            array = array[None]
        if len(array) not in counts or not array.size:
            said = f"{what} has the shape {array.shape}; it needs {counts[-1]:,} rows, one a "
            said += "graph" if is_set else "node"
            if len(at.rows) == row_count(self._data):
                said += ", or for mini-batches a call of add(batch) in each epoch that is recorded"
            elif what == "The output" and not is_set:
                said += ", and scores of pairs go to step()"
            raise UserError(f"{said}.")
        return array[: len(at.rows)].reshape(len(at.rows), -1)

    def _fill_layer(self, name: str, at: Placement, rows: Floats) -> None:
        count, what = row_count(self._data), f"Layer {name!r}"
        self.layers[name] = _filled(self.layers.get(name), count, at.rows, rows, what)

    def _fill_nodes(self, key: Key, nodes: Integers, rows: Floats) -> None:
        count, what = self._graph.node_count, f"The {key[0]}"
        self.details[key] = _filled(self.details.get(key), count, nodes, rows, what)


def _without_padding(array: Floats, at: Placement) -> Floats:
    """A dense batch has a matrix for each graph, as tall as the largest or more."""
    if array.ndim < 3 or len(array) != len(at.sizes) or array.shape[1] < at.sizes.max():
        return array
    return np.asarray(array[np.arange(array.shape[1]) < at.sizes[:, None]])


def _filled(whole: Floats | None, count: int, places: Integers, rows: Floats, what: str) -> Floats:
    if whole is None:
        whole = np.full((count, rows.shape[1]), np.nan, np.float32)
    if whole.shape[1] != rows.shape[1]:
        raise UserError(f"{what} has another width in this batch than in the one before.")
    whole[places] = rows
    return whole

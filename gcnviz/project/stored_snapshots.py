"""The kept epochs of a run, into and out of a project file."""

from collections.abc import Mapping, Sequence

import numpy as np

from gcnviz.graphs.graph import Dataset, Floats, GraphSet, row_count, whole_graph
from gcnviz.project.manifest import Member, StoredDetail, StoredMaps, StoredSnapshots
from gcnviz.project.members import Members, require
from gcnviz.training.details import VALUES, Detail, Key
from gcnviz.training.problem import Problem
from gcnviz.training.snapshot import Map, Snapshot


def store_snapshots(snapshots: Sequence[Snapshot], members: Members) -> StoredSnapshots:
    def stacked(tables: Sequence[Mapping[str, Floats]]) -> dict[str, Member]:
        return {name: members.put([table[name] for table in tables]) for name in tables[0]}

    with_output = [each for each in snapshots if each.output.size]
    raw = {each.epoch: each.raw_output for each in snapshots if each.raw_output is not None}
    return StoredSnapshots(
        epochs=[each.epoch for each in snapshots],
        output_epochs=[each.epoch for each in with_output],
        output=members.put(_as_tall([each.output for each in with_output])),
        raw_epochs=list(raw),
        raw_output=members.put(_as_tall(list(raw.values()))) if raw else None,
        layers=stacked([each.layers for each in snapshots]),
        weights=stacked([each.weights for each in snapshots]),
        maps=_store_maps(snapshots, members),
        details=_store_details(snapshots, members),
    )


def _as_tall(outputs: Sequence[Floats]) -> list[Floats]:
    """One of fewer pairs than another gets rows of zeros."""
    most = max(map(len, outputs), default=0)
    return [np.pad(k, ((0, most - len(k)), (0, 0))) if len(k) < most else k for k in outputs]


def _store_details(snapshots: Sequence[Snapshot], members: Members) -> list[StoredDetail]:
    # A matrix may be wider in one epoch than in another.
    alike: dict[tuple[Key, int], dict[int, Floats]] = {}
    for snapshot in snapshots:
        for key, matrix in snapshot.details.items():
            alike.setdefault((key, matrix.shape[1]), {})[snapshot.epoch] = matrix
    return [
        StoredDetail(
            kind=kind,
            name=name,
            epochs=list(by_epoch),
            rows=list(map(len, by_epoch.values())),
            array=members.put(np.concatenate(list(by_epoch.values()))),
        )
        for ((kind, name), _), by_epoch in alike.items()
    ]


def _restore_details(
    stored: Sequence[StoredDetail], data: Dataset, problem: Problem, members: Members
) -> dict[int, dict[Key, Floats]]:
    graph, found = whole_graph(data), dict[int, dict[Key, Floats]]()
    arcs = 2 * graph.edge_count + graph.node_count
    heights = {Detail.ATTENTION: arcs, Detail.EDGE_VALUES: arcs}
    heights[Detail.GRAPH_VALUES] = len(data) if isinstance(data, GraphSet) else -1
    for each in stored:
        array = members.get(each.array, "i" if each.kind is Detail.PAIRS else "f", None, None)
        require(array.ndim == 2 and array.size and len(array) == sum(each.rows), each.name)
        if each.kind is Detail.PAIRS:
            limits = [graph.node_count, graph.node_count, len(problem.classes.names)]
            require(problem.pairs is not None and ((array >= 0) & (array < limits)).all(), "pairs")
        else:
            require(set(each.rows) == {heights.get(each.kind, graph.node_count)}, each.name)
            require(array.shape[1] == 1 or each.kind not in (*VALUES, Detail.GATES), each.name)
        matrices = np.split(array, np.cumsum(each.rows)[:-1])
        for epoch, matrix in zip(each.epochs, matrices, strict=True):
            found.setdefault(epoch, {})[each.kind, each.name] = matrix.copy()
    return found


def _store_maps(snapshots: Sequence[Snapshot], members: Members) -> dict[str, StoredMaps]:
    stored = {}
    for layer in snapshots[0].layers:
        if maps := {each.epoch: each.maps[layer] for each in snapshots if layer in each.maps}:
            stored[layer] = StoredMaps(
                epochs=list(maps),
                points=members.put([each.points for each in maps.values()]),
                kept=[each.kept for each in maps.values()],
                rounds=[each.rounds for each in maps.values()],
            )
    return stored


def _restore_maps(
    stored: Mapping[str, StoredMaps], points: int, members: Members
) -> dict[int, dict[str, Map]]:
    found: dict[int, dict[str, Map]] = {}
    for layer, maps in stored.items():
        stack = members.get(maps.points, "f", len(maps.epochs), None, 2)
        require(
            stack.ndim == 3 and 2 < stack.shape[1] <= points and np.isfinite(stack).all(), layer
        )
        restored = map(Map, map(np.array, stack), maps.kept, maps.rounds)
        for epoch, each in zip(maps.epochs, restored, strict=True):
            found.setdefault(epoch, {})[layer] = each
    return found


def restore_snapshots(
    stored: StoredSnapshots, data: Dataset, problem: Problem, members: Members
) -> list[Snapshot]:
    epochs, points = stored.epochs, row_count(data)
    require(stored.layers and (np.diff(epochs) > 0).all(), "the epochs")
    rows = points if problem.pairs is None else len(problem.pairs)
    details = _restore_details(stored.details, data, problem, members)
    layers = {
        name: members.get(each, "f", len(epochs), points, None)
        for name, each in stored.layers.items()
    }
    weights = {name: members.get(each, "fi", len(epochs)) for name, each in stored.weights.items()}

    # Copies, so that thinning the history frees its memory.
    def by_epoch(kept: list[int], name: Member | None) -> dict[int, Floats]:
        stack, found = members.get(name, "f", None, None, None) if name and kept else (), {}
        for epoch, each in zip(kept, stack, strict=True):
            own_pairs = details.get(epoch, {}).get((Detail.PAIRS, ""))
            height = rows if own_pairs is None else len(own_pairs)
            require(len(each) >= height, "the output")
            found[epoch] = each[:height].copy()
        return found

    outputs = by_epoch(stored.output_epochs, stored.output)
    raw_outputs = by_epoch(stored.raw_epochs, stored.raw_output)
    maps = _restore_maps(stored.maps, points, members)
    return [
        Snapshot(
            epoch,
            outputs.get(epoch, np.zeros((rows, 0), np.float32)),
            {name: np.array(stack[k]) for name, stack in layers.items()},
            {name: np.array(stack[k]) for name, stack in weights.items()},
            raw_outputs.get(epoch),
            maps.get(epoch, {}),
            details.get(epoch, {}),
        )
        for k, epoch in enumerate(epochs)
    ]

"""A run and its checkpoint, into and out of a project file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gcnviz.errors import UserError
from gcnviz.graphs.columns import Classes
from gcnviz.graphs.graph import Dataset, Floats, GraphSet
from gcnviz.project.manifest import (
    Member,
    StoredCheckpoint,
    StoredMaps,
    StoredMetrics,
    StoredProblem,
    StoredRun,
    StoredSettings,
    StoredSnapshots,
)
from gcnviz.project.members import Members, require
from gcnviz.settings import Settings
from gcnviz.training.run import Checkpoint, Map, Metrics, Problem, Run, Snapshot
from gcnviz.training.splits import Split

_RUN_STATE = ("chosen_epoch", "tested", "has_new_labels", "stride", "seconds")


def restore_settings(stored: StoredSettings) -> Settings:
    """The device is for the owner of this machine to choose."""
    try:
        return Settings().updated(stored | {"device": "cpu"})
    except UserError as error:
        raise ValueError from error


def store_run(run: Run, checkpoint: Checkpoint | None, members: Members) -> StoredRun:
    return StoredRun(
        is_recorded=run.is_recorded,
        trained_earlier=run.trained_earlier.tolist(),
        problem=_store_problem(run.problem, members),
        metrics=_store_metrics(run.metrics, members),
        snapshots=_store_snapshots(run.snapshots, members),
        checkpoint=_store_checkpoint(checkpoint, members) if checkpoint else None,
        **{name: getattr(run, name) for name in _RUN_STATE},
    )


def restore_run(
    stored: StoredRun, data: Dataset, settings: Settings, members: Members
) -> tuple[Run, Checkpoint | None]:
    points = len(data) if isinstance(data, GraphSet) else data.node_count
    problem = _restore_problem(stored.problem, points, members)
    run = Run(settings, problem, is_recorded=stored.is_recorded)
    rows = points if problem.pairs is None else len(problem.pairs)
    run.snapshots = _restore_snapshots(stored.snapshots, points, rows, members)
    run.metrics = _restore_metrics(stored.metrics, run.epoch + 1, members)
    for name in _RUN_STATE:
        setattr(run, name, getattr(stored, name))
    run.trained_earlier = np.array(stored.trained_earlier, dtype=np.int64)
    require(run.chosen_epoch in stored.snapshots.epochs, "the chosen epoch")
    require(run.is_recorded == (stored.checkpoint is None), "the checkpoint")
    if stored.checkpoint is None:
        return run, None
    return run, _restore_checkpoint(stored.checkpoint, run.snapshots[-1].weights, members)


def _store_problem(problem: Problem, members: Members) -> StoredProblem:
    return StoredProblem.model_validate(
        {
            "metric": problem.metric,
            "split": {part: members.put(rows) for part, rows in vars(problem.split).items()},
            "classes": members.put(problem.classes.codes),
            "class_names": problem.classes.names,
            "targets": None if problem.targets is None else members.put_table(problem.targets),
            "pairs": None if problem.pairs is None else members.put(problem.pairs),
            "baselines": dict(problem.baselines),
            "baseline_precisions": dict(problem.baseline_precisions),
            "planned_tests": problem.planned_tests,
            "notes": problem.notes,
        }
    )


def _restore_problem(stored: StoredProblem, points: int, members: Members) -> Problem:
    pairs = members.numbers_below(stored.pairs, points) if stored.pairs else None
    rows = points if pairs is None else len(pairs)
    codes = members.numbers_below(stored.classes, len(stored.class_names), -1)
    targets = members.table(stored.targets) if stored.targets else None
    require(len(codes if targets is None else targets) == rows, "the labels")
    return Problem(
        stored.metric,
        Split(
            **{str(part): members.numbers_below(name, rows) for part, name in stored.split.items()}
        ),
        Classes(codes, stored.class_names),
        targets,
        pairs,
        stored.baselines,
        stored.baseline_precisions,
        stored.planned_tests,
        stored.notes,
    )


def _store_metrics(metrics: Sequence[Metrics], members: Members) -> StoredMetrics:
    def curves(epochs: Sequence[Mapping[str, float]]) -> dict[Any, Member]:
        parts = dict.fromkeys(part for each in epochs for part in each)
        return {part: members.put([each.get(part, np.nan) for each in epochs]) for part in parts}

    return StoredMetrics(
        loss=curves([each.loss for each in metrics]),
        score=curves([each.score for each in metrics]),
        levels=members.put([each.levels for each in metrics]),
        gradients=members.put([each.gradients for each in metrics]),
    )


def _restore_metrics(stored: StoredMetrics, count: int, members: Members) -> list[Metrics]:
    def by_epoch(curves: Mapping[Any, Member]) -> list[dict[str, float]]:
        values = {part: members.get(name, "f", count).tolist() for part, name in curves.items()}
        return [
            {part: each[k] for part, each in values.items() if not np.isnan(each[k])}
            for k in range(count)
        ]

    levels, gradients = (
        members.get(name, "f", count, None).tolist() for name in (stored.levels, stored.gradients)
    )
    return list(map(Metrics, by_epoch(stored.loss), by_epoch(stored.score), levels, gradients))


def _store_snapshots(snapshots: Sequence[Snapshot], members: Members) -> StoredSnapshots:
    def stacked(tables: Sequence[Mapping[str, Floats]]) -> dict[str, Member]:
        return {name: members.put([table[name] for table in tables]) for name in tables[0]}

    with_output = [each for each in snapshots if each.output.size]
    raw = {each.epoch: each.raw_output for each in snapshots if each.raw_output is not None}
    return StoredSnapshots(
        epochs=[each.epoch for each in snapshots],
        output_epochs=[each.epoch for each in with_output],
        output=members.put([each.output for each in with_output]),
        raw_epochs=list(raw),
        raw_output=members.put(list(raw.values())) if raw else None,
        layers=stacked([each.layers for each in snapshots]),
        weights=stacked([each.weights for each in snapshots]),
        maps=_store_maps(snapshots, members),
    )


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


def _restore_snapshots(
    stored: StoredSnapshots, points: int, rows: int, members: Members
) -> list[Snapshot]:
    epochs = stored.epochs
    require(stored.layers and epochs[0] == 0 and (np.diff(epochs) > 0).all(), "the epochs")
    layers = {
        name: members.get(each, "f", len(epochs), points, None)
        for name, each in stored.layers.items()
    }
    weights = {name: members.get(each, "fi", len(epochs)) for name, each in stored.weights.items()}

    # Copies, so that thinning the history frees its memory.
    def by_epoch(kept: list[int], name: Member | None) -> dict[int, Floats]:
        stack = members.get(name, "f", None, rows, None) if name and kept else ()
        return {epoch: each.copy() for epoch, each in zip(kept, stack, strict=True)}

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
        )
        for k, epoch in enumerate(epochs)
    ]


def _store_checkpoint(checkpoint: Checkpoint, members: Members) -> StoredCheckpoint:
    return StoredCheckpoint(
        moments={name: members.put(moment) for name, moment in checkpoint.moments.items()},
        generator=members.put(checkpoint.generator),
        sampler=dict(checkpoint.sampler) if checkpoint.sampler else None,
        start=checkpoint.start,
    )


def _restore_checkpoint(
    stored: StoredCheckpoint, weights: Mapping[str, Floats], members: Members
) -> Checkpoint:
    moments = {name: members.get(each, "f") for name, each in stored.moments.items()}
    for key, moment in moments.items():
        kind, name = key.split("/", 1)
        require(kind in ("step", "exp_avg", "exp_avg_sq"), key)
        require(moment.shape == (() if kind == "step" else weights[name].shape), key)
    return Checkpoint(
        moments, members.get(stored.generator, "u", None), stored.sampler, stored.start
    )

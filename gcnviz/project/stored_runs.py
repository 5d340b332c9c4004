"""A run and its checkpoint, into and out of a project file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gcnviz.errors import UserError
from gcnviz.graphs.columns import Classes
from gcnviz.graphs.graph import Dataset, Floats, row_count
from gcnviz.project.manifest import (
    Member,
    StoredCheckpoint,
    StoredMetrics,
    StoredProblem,
    StoredRun,
    StoredSettings,
)
from gcnviz.project.members import Members, require
from gcnviz.project.stored_snapshots import restore_snapshots, store_snapshots
from gcnviz.settings import Settings
from gcnviz.training.problem import Problem
from gcnviz.training.run import Checkpoint, Metrics, Run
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
        problem=store_problem(run.problem, members),
        metrics=store_metrics(run.metrics, members),
        snapshots=store_snapshots(run.snapshots, members),
        checkpoint=_store_checkpoint(checkpoint, members) if checkpoint else None,
        **{name: getattr(run, name) for name in _RUN_STATE},
    )


def restore_run(
    stored: StoredRun, data: Dataset, settings: Settings, members: Members
) -> tuple[Run, Checkpoint | None]:
    problem = restore_problem(stored.problem, row_count(data), members)
    run = Run(settings, problem, is_recorded=stored.is_recorded)
    run.snapshots = restore_snapshots(stored.snapshots, data, problem, members)
    require(run.snapshots[0].epoch == 0, "the epochs")
    run.metrics = restore_metrics(stored.metrics, run.epoch + 1, members)
    for name in _RUN_STATE:
        setattr(run, name, getattr(stored, name))
    run.trained_earlier = np.array(stored.trained_earlier, dtype=np.int64)
    require(run.chosen_epoch in stored.snapshots.epochs, "the chosen epoch")
    require(run.is_recorded == (stored.checkpoint is None), "the checkpoint")
    if stored.checkpoint is None:
        return run, None
    return run, _restore_checkpoint(stored.checkpoint, run.snapshots[-1].weights, members)


def store_problem(problem: Problem, members: Members) -> StoredProblem:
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


def restore_problem(stored: StoredProblem, points: int, members: Members) -> Problem:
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


def store_metrics(metrics: Sequence[Metrics], members: Members) -> StoredMetrics:
    def curves(epochs: Sequence[Mapping[str, float]]) -> dict[Any, Member]:
        parts = dict.fromkeys(part for each in epochs for part in each)
        return {part: members.put([each.get(part, np.nan) for each in epochs]) for part in parts}

    return StoredMetrics(
        loss=curves([each.loss for each in metrics]),
        score=curves([each.score for each in metrics]),
        levels=members.put([each.levels for each in metrics]),
        gradients=members.put([each.gradients for each in metrics]),
        own=curves([each.own for each in metrics]),
    )


def restore_metrics(stored: StoredMetrics, count: int, members: Members) -> list[Metrics]:
    def by_epoch(curves: Mapping[Any, Member]) -> list[dict[str, float]]:
        values = {part: members.get(name, "f", count).tolist() for part, name in curves.items()}
        return [
            {part: each[k] for part, each in values.items() if not np.isnan(each[k])}
            for k in range(count)
        ]

    levels, gradients = (
        members.get(name, "f", count, None).tolist() for name in (stored.levels, stored.gradients)
    )
    loss, score, own = by_epoch(stored.loss), by_epoch(stored.score), by_epoch(stored.own)
    return list(map(Metrics, loss, score, levels, gradients, own))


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

"""Runs of models that are not ours, scored against whatever labels the graph has."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from gcnviz.graphs.columns import UNLABELLED, classes_of, numbers_of
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.sources.recipes import natural_settings
from gcnviz.training.classification import Scorer
from gcnviz.training.regression import r_squared
from gcnviz.training.run import Metrics, Problem, Run, Snapshot
from gcnviz.training.splits import Split, own_split


def new_recording(graph: Graph, notes: Sequence[str] = (), target: str = "") -> Run:
    if graph.numeric_target and not (target or graph.target):
        targets = numbers_of(graph.nodes, graph.numeric_target)
        known = np.flatnonzero(np.isfinite(targets).all(axis=1))
        problem = Problem("r2", _split(graph, known), targets=targets)
    else:
        classes = classes_of(graph.nodes, target or graph.target)
        problem = Problem(
            "accuracy", _split(graph, np.flatnonzero(classes.codes != UNLABELLED)), classes
        )
    return Run(natural_settings(graph), replace(problem, notes=tuple(notes)), is_recorded=True)


def record(
    run: Run,
    layers: Mapping[str, Floats],
    output: Floats | None = None,
    loss: float | None = None,
    weights: Mapping[str, Floats] | None = None,
    gradients: Sequence[float] = (),
) -> None:
    """Add one epoch. The model's own `loss` stands in for the one measured on its output."""
    points = len(next(iter(layers.values())))
    scores = None if output is None else _as_prediction(run.problem, output)
    metrics = Metrics({}, {}) if scores is None else _measure(run.problem, scores)
    if output is not None and scores is None and not run.metrics:
        note = f"The output is not scored: its {output.shape[1]:,} columns do not match the labels."
        run.problem = replace(run.problem, notes=(*run.problem.notes, note))
    losses = {**metrics.loss, **({} if loss is None else {"train": loss})}
    scores = np.zeros((points, 0), np.float32) if scores is None else scores
    run.record(
        Metrics(losses, metrics.score, gradients=gradients),
        Snapshot(len(run.metrics), scores, layers, weights or {}),
    )


def _split(graph: Graph, known: Integers) -> Split:
    none = known[:0]
    return own_split(graph, known, 0) if graph.splits else Split(none, none, none, known)


def _as_prediction(problem: Problem, output: Floats) -> Floats | None:
    """Return logits for the classes, or values for the targets, or None if it is neither."""
    width, classes = output.shape[1], len(problem.classes.names)
    if problem.targets is not None:
        return output if width == problem.targets.shape[1] else None
    if (width, classes) == (1, 2):
        is_chance = ((output >= 0) & (output <= 1)).all()
        output = np.c_[1 - output, output] if is_chance else np.c_[np.zeros_like(output), output]
    elif width != classes:
        return None
    is_chances = (output >= 0).all() and np.allclose(output.sum(axis=1), 1, atol=1e-3)
    return np.log(output.clip(1e-30)) if is_chances else output


def _measure(problem: Problem, scores: Floats) -> Metrics:
    if problem.targets is None:
        return Scorer(problem)(scores)
    truth, parts = problem.targets.to_numpy(), problem.split.parts().items()
    return Metrics(
        {part: float(np.mean((scores[rows] - truth[rows]) ** 2)) for part, rows in parts},
        {part: r_squared(truth[rows], scores[rows]) for part, rows in parts},
    )

"""What the classification tasks share: their classes, their baseline and their scores."""

import numpy as np
import pandas as pd
import torch
from torch.nn.functional import cross_entropy

from gcnviz.errors import UserError
from gcnviz.graphs.columns import Classes, classes_of
from gcnviz.graphs.graph import Floats
from gcnviz.training.run import Metrics, Problem
from gcnviz.training.splits import Split


def classes_to_learn(table: pd.DataFrame, column: str, way_out: str) -> Classes:
    """Read the target column, refusing one with nothing to tell apart."""
    classes = classes_of(table, column)
    if (used := np.count_nonzero(classes.sizes)) < 2:
        problem = "All labels are of one class" if used else "There are no class labels"
        raise UserError(f"{problem}, so there is nothing to learn; {way_out}.")
    return classes


def classification_problem(classes: Classes, split: Split, noun: str) -> Problem:
    """The baseline always answers the commonest class among the labels known before the test."""
    if not len(split.test):
        note = f"Every labelled {noun} trains, so there is no test accuracy."
        return Problem("accuracy", classes, split, notes=(note,))
    majority = np.bincount(classes.codes[np.r_[split.train, split.validation]]).argmax()
    baselines = {"majority": float(np.mean(classes.codes[split.test] == majority))}
    lone = [name for name, size in zip(classes.names, classes.sizes, strict=True) if size == 1]
    notes = []
    if lone:
        who = f"Class {lone[0]!r}" + (f" and {len(lone) - 1} more each" if lone[1:] else "")
        notes.append(f"{who} has one {noun}, so it cannot be both learned and tested.")
    return Problem("accuracy", classes, split, baselines, tuple(notes))


def measure_accuracy(problem: Problem, scores: Floats) -> Metrics:
    """Cross-entropy and accuracy on each part of the split."""
    loss, accuracy = {}, {}
    for part, rows in problem.split.parts().items():
        logits, truth = scores[rows], problem.classes.codes[rows]
        loss[part] = cross_entropy(torch.from_numpy(logits), torch.from_numpy(truth)).item()
        accuracy[part] = np.count_nonzero(logits.argmax(axis=1) == truth) / len(rows)
    return Metrics(loss, accuracy)

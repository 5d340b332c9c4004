"""Letting validation choose the model and its inputs, from a few short runs.

Averaging neighbours blurs a node's own columns, and columns can say less than the edges alone do.
Which of these holds for a table is seldom known beforehand.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from gcnviz.graphs.features import has_features
from gcnviz.graphs.graph import Dataset, Graph
from gcnviz.settings import Inputs, Settings
from gcnviz.settings.models import GCN, SAGE
from gcnviz.sources.recipes import recipe
from gcnviz.training.metrics import METRIC_NAMES, resampled_scores, written
from gcnviz.training.run import Run
from gcnviz.training.tables.validation import with_validation
from gcnviz.training.tasks.known import trainer_for

# With three times the usual step, a third of the usual epochs come close to a whole run.
_EPOCHS, _FASTER = 70, 3
_MOST_REMEMBERED = 1000


@dataclass(frozen=True)
class Candidate:
    title: str
    model: str
    inputs: Inputs

    @property
    def settings(self) -> dict[str, str]:
        return {"model": self.model, "inputs": self.inputs}


_BY_IDENTITY = Candidate("GCN on the edges alone", GCN.name, Inputs.IDENTITY)
CANDIDATES = (
    Candidate("GraphSAGE on the columns", SAGE.name, Inputs.GIVEN),
    Candidate("GCN on the columns", GCN.name, Inputs.GIVEN),
    _BY_IDENTITY,
)


@dataclass(frozen=True)
class Choice:
    """The `winner`, and each candidate's validation score in the `metric`."""

    winner: Candidate
    metric: str
    scores: Mapping[Candidate, float]
    is_best_passed_over: bool

    @property
    def reason(self) -> str:
        shown = {each: written(self.metric, score) for each, score in self.scores.items()}
        others = [f"{shown[each]} for {each.title}" for each in shown if each != self.winner]
        said = (
            f"Validation chose {self.winner.title}: in short runs its "
            f"{METRIC_NAMES[self.metric]} was {shown[self.winner]}, against {' and '.join(others)}."
        )
        if self.is_best_passed_over:
            said += " The edges alone need a clear lead, as that model cannot score another graph."
        return said


_CHOICES: dict[tuple[str, Settings], Choice | None] = {}


def choice_for(
    data: Dataset, settings: Settings, on_progress: Callable[[float], None] = lambda _: None
) -> Choice | None:
    """None if it is not left to validation, or if there is nothing to choose between or by.

    The short runs have the data's own recipe, so a change of width or step does not repeat them.
    """
    if not (settings.is_left_to_validation and isinstance(data, Graph)):
        return None
    usual = recipe(settings.task, data)
    short = {"epochs": _EPOCHS, "learning_rate": _FASTER * usual.learning_rate}
    trial = usual.updated(settings.problem | short)
    if (key := (data.content_key, trial)) not in _CHOICES:
        _CHOICES[key] = _choose(data, trial, on_progress)
    choice = _CHOICES[key]
    for oldest in list(_CHOICES)[:-_MOST_REMEMBERED]:
        _CHOICES.pop(oldest, None)
    return choice


def as_chosen(settings: Settings, choice: Choice | None) -> Settings:
    if choice is None:
        return settings.before_choosing.as_they_stand
    return settings.updated(choice.winner.settings)


def _choose(graph: Graph, trial: Settings, on_progress: Callable[[float], None]) -> Choice | None:
    if not (has_features(graph, trial) and graph.ties.edge_count):
        return None
    if trial.task.is_on_nodes:
        graph, trial = with_validation(graph, trial)
    runs: dict[Candidate, Run] = {}
    for candidate in CANDIDATES:
        trainer = trainer_for(graph, trial.updated(candidate.settings), budget=0)
        if "validation" not in trainer.run.metrics[0].score:
            return None
        while not trainer.is_finished:
            trainer.step()
            on_progress((len(runs) + trainer.run.epoch / _EPOCHS) / len(CANDIDATES))
        runs[candidate] = trainer.run

    winner = max((each for each in runs if each != _BY_IDENTITY), key=lambda each: runs[each].merit)
    is_behind = runs[winner].merit < runs[_BY_IDENTITY].merit
    # A model of edges cannot be taken to another graph in any case.
    needs_a_lead = trial.task.is_on_nodes
    if is_behind and (not needs_a_lead or _is_clearly_ahead(runs[_BY_IDENTITY], runs[winner])):
        winner, is_behind = _BY_IDENTITY, False
    scores = {each: run.metrics[run.chosen_epoch].score["validation"] for each, run in runs.items()}
    return Choice(winner, runs[winner].problem.metric, scores, is_behind)


def _is_clearly_ahead(one: Run, other: Run) -> bool:
    """By more than twice the standard error that the draw of the validation nodes gives."""
    rows = one.problem.split.validation
    first, second = (resampled_scores(run.problem, run.chosen.output, rows) for run in (one, other))
    return bool(one.merit - other.merit > 2 * np.nanstd(first - second))

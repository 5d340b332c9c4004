"""Test scores of finished runs, and their summary over seeds."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, pstdev
from typing import Any

import torch
from threadpoolctl import threadpool_limits

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, Floats
from gcnviz.settings import METRICS, SETTINGS, Metric, Settings, Task
from gcnviz.training.metrics import resampled_scores, score
from gcnviz.training.problem import Problem
from gcnviz.training.run import Run
from gcnviz.training.tables.choosing import Choice, as_chosen, choice_for
from gcnviz.training.tasks.known import trainer_for
from gcnviz.training.trainer import Trainer

_NO_TEST = "The split leaves nothing to test on; label more of each class."


@dataclass(frozen=True)
class Score:
    """One run's `test` score in its `metric`, and its `scores` in every metric that applies.

    Attributes:
        merit: what to choose among runs by, which is never the test score.
        choice: of its model, if that was left to validation.
        resampled, tested: for a contender, its score on bootstrap samples of so many test rows.
    """

    metric: str
    test: float
    scores: Mapping[str, float]
    merit: float
    baselines: Mapping[str, float]
    average_precision: Mapping[str, float]
    ms_per_epoch: float
    notes: Sequence[str]
    is_validated: bool = True
    choice: Choice | None = None
    resampled: Sequence[float] = ()
    tested: int = 0


@dataclass(frozen=True)
class Summary:
    """The runs of one setting. Where none has succeeded, the numbers are None."""

    settings: Settings
    metric: str | None
    mean: float | None
    std: float | None
    runs: list[float]
    scores: dict[str, float]
    baselines: dict[str, float]
    ms_per_epoch: float | None
    average_precision: dict[str, float]
    failures: list[str]
    merit: float = 0.0
    is_validated: bool = True
    parameters: dict[str, str] = field(default_factory=dict)
    choices: Sequence[Choice] = ()
    resampled: Sequence[Sequence[float]] = ()
    tested: int = 0

    def as_json(self) -> dict[str, Any]:
        """What `train --json` prints. Some keys appear only where they have something."""
        first = as_chosen(self.settings, next(iter(self.choices), None))
        settings = {name: getattr(first, name) for name in SETTINGS}
        settings["metric"] = self.metric or first.metric
        always = ("metric", "mean", "std", "runs", "scores", "baselines", "ms_per_epoch")
        optional = {
            "average_precision": self.average_precision,
            "failures": self.failures,
            "parameters": self.parameters,
            "chosen": [each.winner.settings for each in self.choices],
        }
        return {
            "settings": settings,
            **{key: getattr(self, key) for key in always},
            **{key: value for key, value in optional.items() if value},
        }


def chosen_score(run: Run, metric: str) -> float:
    """The test score of the chosen epoch in any metric."""
    return score(run.problem, run.chosen.output, run.problem.split.test, metric)


def average_precisions(run: Run) -> dict[str, float]:
    """For links, that of the model at the chosen epoch and those of the baselines."""
    if run.settings.task is not Task.LINK_PREDICTION:
        return {}
    own = chosen_score(run, Metric.AVERAGE_PRECISION)
    return {"model": own, **run.problem.baseline_precisions}


def train_to_the_end(
    data: Dataset, settings: Settings, on_epoch: Callable[[], None] = lambda: None, budget: int = 0
) -> Trainer:
    """By default it keeps no more history than the score needs."""
    # Threads change the order of sums, and a seed should give one result wherever it runs.
    torch.set_num_threads(1)
    threadpool_limits(1)
    trainer = trainer_for(data, as_chosen(settings, choice_for(data, settings)), budget)
    if trainer.run.test_score is None:
        raise UserError(_NO_TEST)
    trainer.finish(on_epoch)
    return trainer


def score_seed(data: Dataset, settings: Settings) -> Score:
    return score_of(train_to_the_end(data, settings).run, choice_for(data, settings))


def score_of(run: Run, choice: Choice | None = None) -> Score:
    assert run.test_score is not None
    problem = run.problem
    milliseconds = 1000 * run.seconds / run.epoch
    scores = {str(metric): chosen_score(run, metric) for metric in METRICS[run.settings.task]}
    return Score(
        problem.metric,
        run.test_score,
        {metric: value for metric, value in scores.items() if not math.isnan(value)},
        run.merit,
        problem.baselines,
        average_precisions(run),
        milliseconds,
        problem.notes,
        run.is_validated,
        choice,
    )


def score_of_output(problem: Problem, output: Floats) -> Score:
    """For a contender, which need not be a network."""
    split, metric = problem.split, problem.metric
    if not len(split.test):
        raise UserError(_NO_TEST)
    is_validated = len(split.validation) > 0
    merit = score(problem, output, split.validation if is_validated else split.train, metric)
    return Score(
        metric,
        test=score(problem, output, split.test, metric),
        scores={},
        merit=problem.merit(merit),
        baselines={},
        average_precision={},
        ms_per_epoch=0,
        notes=problem.notes,
        is_validated=is_validated,
        resampled=resampled_scores(problem, output, split.test).tolist(),
        tested=len(split.test),
    )


def summarize(settings: Settings, outcomes: Sequence[Score | str]) -> Summary:
    """An outcome is a score, or the sentence that says why there is none."""
    scores = [each for each in outcomes if isinstance(each, Score)]
    failures = [each for each in outcomes if isinstance(each, str)]
    if not scores:
        return Summary(settings, None, None, None, [], {}, {}, None, {}, failures)
    runs = [each.test for each in scores]
    return Summary(
        settings,
        scores[0].metric,
        fmean(runs),
        pstdev(runs),
        runs,
        _means([each.scores for each in scores]),
        _means([each.baselines for each in scores]),
        fmean(each.ms_per_epoch for each in scores),
        _means([each.average_precision for each in scores]),
        failures,
        fmean(each.merit for each in scores),
        scores[0].is_validated,
        choices=[each.choice for each in scores if each.choice],
        resampled=[each.resampled for each in scores],
        tested=min(each.tested for each in scores),
    )


def _means(tables: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """The mean of each entry that all tables have."""
    shared = [name for name in tables[0] if all(name in table for table in tables)]
    return {name: fmean(table[name] for table in tables) for name in shared}

"""Test scores of finished runs, and their summary over seeds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean, pstdev
from typing import Any

import torch
from threadpoolctl import threadpool_limits

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset
from gcnviz.settings import Settings, Task
from gcnviz.training.ranking import average_precision
from gcnviz.training.run import Run
from gcnviz.training.tasks import trainer_for
from gcnviz.training.trainer import Trainer


@dataclass(frozen=True)
class Score:
    metric: str
    test: float
    validation: float
    baselines: Mapping[str, float]
    average_precision: Mapping[str, float]
    ms_per_epoch: float
    notes: Sequence[str]


@dataclass(frozen=True)
class Summary:
    """The runs of one setting. Where none has succeeded, the numbers are None."""

    settings: Settings
    metric: str | None
    mean: float | None
    std: float | None
    runs: list[float]
    baselines: dict[str, float]
    ms_per_epoch: float | None
    average_precision: dict[str, float]
    failures: list[str]
    validation: float = 0.0
    parameters: dict[str, str] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        """What `train --json` prints. Some keys appear only where they have something."""
        optional = ("average_precision", "failures", "parameters")
        entries = ((key, value) for key, value in asdict(self).items() if key != "validation")
        return {key: value for key, value in entries if value or key not in optional}


def average_precisions(run: Run) -> dict[str, float]:
    """For links, that of the model at the chosen epoch and those of the baselines."""
    if run.settings.task is not Task.LINK_PREDICTION:
        return {}
    problem, test = run.problem, run.problem.split.test
    scores = run.snapshot_near(run.chosen_epoch).output[test, 0]
    own = average_precision(problem.classes.codes[test], scores)
    return {"model": own, **problem.baseline_precisions}


def train_to_the_end(
    data: Dataset, settings: Settings, on_epoch: Callable[[], None] = lambda: None, budget: int = 0
) -> Trainer:
    """By default it keeps no more history than the score needs."""
    # Threads change the order of sums, and a seed should give one result wherever it runs.
    torch.set_num_threads(1)
    threadpool_limits(1)
    trainer = trainer_for(data, settings, budget)
    if trainer.run.test_score is None:
        raise UserError("The split leaves nothing to test on; label more of each class.")
    trainer.finish(on_epoch)
    return trainer


def score_seed(data: Dataset, settings: Settings) -> Score:
    return score_of(train_to_the_end(data, settings).run)


def score_of(run: Run) -> Score:
    assert run.test_score is not None
    problem = run.problem
    milliseconds = 1000 * run.seconds / run.epoch
    return Score(
        problem.metric,
        run.test_score,
        run.validation_score,
        problem.baselines,
        average_precisions(run),
        milliseconds,
        problem.notes,
    )


def summarize(settings: Settings, outcomes: Sequence[Score | str]) -> Summary:
    """An outcome is a score, or the sentence that says why there is none."""
    scores = [each for each in outcomes if isinstance(each, Score)]
    failures = [each for each in outcomes if isinstance(each, str)]
    if not scores:
        return Summary(settings, None, None, None, [], {}, None, {}, failures)
    runs = [score.test for score in scores]
    return Summary(
        settings,
        scores[0].metric,
        fmean(runs),
        pstdev(runs),
        runs,
        _means([score.baselines for score in scores]),
        fmean(score.ms_per_epoch for score in scores),
        _means([score.average_precision for score in scores]),
        failures,
        fmean(score.validation for score in scores),
    )


def _means(tables: Sequence[Mapping[str, float]]) -> dict[str, float]:
    return {name: fmean(table[name] for table in tables) for name in tables[0]}

"""Test scores of finished runs, and their summary over seeds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, pstdev

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset
from gcnviz.settings import Settings
from gcnviz.training.tasks import trainer_for


@dataclass(frozen=True)
class Score:
    metric: str
    test: float
    baselines: Mapping[str, float]
    ms_per_epoch: float
    notes: Sequence[str]


@dataclass(frozen=True)
class Summary:
    """Its fields are the keys of `gcnviz train --json`."""

    settings: Settings
    metric: str
    mean: float
    std: float
    runs: list[float]
    baselines: dict[str, float]
    ms_per_epoch: float


def score_seed(
    data: Dataset, settings: Settings, on_epoch: Callable[[], None] = lambda: None
) -> Score:
    """Train to the end, keeping no more history than the score needs."""
    trainer = trainer_for(data, settings, budget=0)
    run, problem = trainer.run, trainer.run.problem
    if run.test_score is None:
        raise UserError(
            "Every label is needed for training, which leaves none to test on; "
            "label at least two of a class."
        )
    while not trainer.is_finished:
        trainer.step()
        on_epoch()
    milliseconds = 1000 * run.seconds / run.epoch
    return Score(
        problem.metric,
        run.test_score,
        problem.baselines,
        milliseconds,
        problem.notes,
    )


def summarize(settings: Settings, scores: Sequence[Score]) -> Summary:
    runs = [score.test for score in scores]
    return Summary(
        settings,
        scores[0].metric,
        fmean(runs),
        pstdev(runs),
        runs,
        {name: fmean(score.baselines[name] for score in scores) for name in scores[0].baselines},
        fmean(score.ms_per_epoch for score in scores),
    )

"""A run's scores in words: that of the epoch on the screen, and the one to report."""

from dataclasses import replace
from functools import partial

from gcnviz.figures.scene import Jump, Scene
from gcnviz.settings import Metric, Task
from gcnviz.training.metrics import METRIC_NAMES, score, written
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot


def with_scores(scene: Scene, run: Run, snapshot: Snapshot) -> Scene:
    return replace(
        scene,
        readout=headline(run, snapshot),
        jump=reported(run, snapshot),
        facts=run_facts(run, snapshot.epoch),
        epoch=snapshot.epoch,
    )


def score_in(run: Run, snapshot: Snapshot, metric: str = "") -> float | None:
    """The test score of the very output that is drawn and exported, on today's labels."""
    problem = run.problem.at(snapshot)
    if not (snapshot.output.size and len(problem.split.test)):
        return None
    return score(problem, snapshot.output, problem.split.test, metric or problem.metric)


def headline(run: Run, snapshot: Snapshot) -> str:
    """The score of the epoch on the screen, and what it has to beat."""
    if (own := score_in(run, snapshot)) is None:
        return _without_a_test(run, snapshot.epoch) if run.is_recorded else ""
    problem, form = run.problem, partial(written, run.problem.metric)
    said, precisions = f"Test {METRIC_NAMES[problem.metric]} {form(own)}", {}
    if problem.metric == Metric.AUC and run.settings.task is Task.LINK_PREDICTION:
        said += f" (AP {score_in(run, snapshot, Metric.AVERAGE_PRECISION):.3f})"
        precisions = {name: f" (AP {ap:.3f})" for name, ap in problem.baseline_precisions.items()}
    if (seen := len(problem.at(snapshot).split.test)) < len(problem.split.test):
        said += f" on the {seen:,} of {len(problem.split.test):,} that were seen"
    said += f"{_on_fewer(run, len(problem.split.test))} at epoch {snapshot.epoch:,}"
    rivals = (
        f"{name.replace('_', ' ')} {form(value)}{precisions.get(name, '')}"
        for name, value in problem.baselines.items()
    )
    return " · ".join([said, *rivals])


def _without_a_test(run: Run, epoch: int) -> str:
    if not (scores := run.metrics[epoch].score):
        return ""
    (part, value), metric = list(scores.items())[-1], run.problem.metric
    return f"{part.capitalize()} {METRIC_NAMES[metric]} {written(metric, value)} at epoch {epoch:,}"


def reported(run: Run, snapshot: Snapshot) -> Jump | None:
    """Without validation the last epoch is reported, which needs no mention while it is shown."""
    epoch = run.chosen_epoch
    scores = run.metrics[epoch].score
    is_validated = "validation" in scores
    if "test" not in scores or not run.epoch or (snapshot.epoch >= epoch and not is_validated):
        return None
    number = written(run.problem.metric, scores["test"]) + _on_fewer(run, run.tested)
    reason = "validation's best" if is_validated else "the last"
    return Jump(f"Reported: {number} at epoch {epoch:,}, {reason}", epoch)


def run_facts(run: Run, shown: int) -> dict[str, str]:
    """The scores at an earlier epoch, or at the latest those that are reported."""
    epoch = run.chosen_epoch if shown >= run.epoch else shown
    scores = run.metrics[epoch].score
    facts = {"epoch": f"{epoch:,}", "labels": f"{len(run.problem.split.train):,}"}
    return facts | {f"{part}_score": written(run.problem.metric, x) for part, x in scores.items()}


def _on_fewer(run: Run, tested: int) -> str:
    planned = run.problem.planned_tests
    return f" on {tested:,} of {planned:,} test nodes" if tested < planned else ""

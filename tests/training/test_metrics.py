from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn import metrics as oracle

from gcnviz.analysis.outcomes.verdict import paired_bootstrap, verdict
from gcnviz.errors import UserError
from gcnviz.graphs.columns import Classes
from gcnviz.graphs.graph import as_users_own
from gcnviz.settings import METRICS, Settings, Task
from gcnviz.sources.source import Source
from gcnviz.training.metrics import score
from gcnviz.training.problem import Problem
from gcnviz.training.scores import score_of
from gcnviz.training.splits import Split
from gcnviz.training.sweeps.contestants import contestant
from gcnviz.training.tasks.classification import Scorer
from gcnviz.training.tasks.known import trainer_for
from tests.examples import graph_of

SPLIT = Split(*np.array_split(np.arange(240), 3))
OF_PREDICTIONS = {
    "accuracy": oracle.accuracy_score,
    "balanced_accuracy": oracle.balanced_accuracy_score,
    "macro_f1": partial(oracle.f1_score, average="macro"),
}
OF_RANKINGS = {"auc": oracle.roc_auc_score, "average_precision": oracle.average_precision_score}


def drawn(shares):
    """Classes of these shares, and logits that know a little and often tie."""
    rng = np.random.default_rng(0)
    codes = rng.choice(len(shares), 240, p=shares)
    logits = rng.normal(size=(240, len(shares))) + np.eye(len(shares))[codes]
    return Classes(codes, tuple("abc"[: len(shares)])), logits.round().astype(np.float32)


@pytest.mark.parametrize("metric", METRICS[Task.NODE_CLASSIFICATION])
@pytest.mark.parametrize(
    ("shares", "positive"),
    [((0.5, 0.5), 1), ((0.2, 0.8), 0), ((0.8, 0.2), 1), ((0.6, 0.3, 0.1), None)],
)
def test_every_metric_of_classes_is_scikit_learns_on_each_part(metric, shares, positive):
    classes, logits = drawn(shares)
    chances = softmax(logits.astype(float), axis=1).round(9)

    def expected(rows):
        truth = classes.codes[rows]
        if metric in OF_PREDICTIONS:
            return OF_PREDICTIONS[metric](truth, logits[rows].argmax(axis=1))
        if positive is None:
            return OF_RANKINGS[metric](np.eye(3)[truth], chances[rows])
        return OF_RANKINGS[metric](truth == positive, chances[rows, positive])

    # Of three classes, two orders of one sum may round apart and so break a tie.
    found = Scorer(Problem(metric, SPLIT, classes))(logits).score
    wanted = {part: expected(rows) for part, rows in SPLIT.parts().items()}
    assert found == pytest.approx(wanted, abs=1e-9 if positive is not None else 0.01)


def test_the_metrics_of_values_are_scikit_learns():
    truth, output = np.random.default_rng(0).normal(size=(2, 240, 2))
    problem, rows = Problem("r2", SPLIT, targets=pd.DataFrame(truth)), SPLIT.test
    for metric, expected in (("r2", oracle.r2_score), ("mae", oracle.mean_absolute_error)):
        assert score(problem, output, rows, metric) == pytest.approx(
            expected(truth[rows], output[rows])
        )


@pytest.mark.parametrize(("task", "metric"), [(t, m) for t in Task for m in METRICS[t]])
def test_the_chosen_metric_picks_the_epoch_and_is_the_one_reported(task, metric):
    choices = {"task": task, "metric": metric, "epochs": 8}
    choices |= {"graphs": 100, "side": 2, "spread": 1} if task.is_on_graphs else {"size": 50}
    source = Source("regions" if task.is_on_graphs else "communities", choices=choices)
    run = trainer_for(data := source.load(), source.settings(data)).finish()
    validation = [each.score["validation"] for each in run.metrics]
    assert validation[run.chosen_epoch] == (min if metric == "mae" else max)(validation)
    result = score_of(run)
    assert (result.metric, [*result.scores]) == (metric, [*METRICS[task]])
    assert result.test == pytest.approx(result.scores[metric])


def test_a_metric_that_does_not_suit_the_task_is_refused():
    with pytest.raises(UserError, match="not scored by mae; choose from accuracy"):
        Settings(metric="mae")


def ring_of(*sizes):
    count = sum(sizes)
    labels = np.repeat(list("abcd"[: len(sizes)]), sizes)
    return graph_of([(k, (k + 1) % count) for k in range(count)], **{"class": labels})


@pytest.mark.parametrize(
    ("sizes", "metric"),
    [
        ((110, 90), "accuracy"),
        ((140, 60), "auc"),
        ((60, 140), "auc"),
        ((197, 3), "balanced_accuracy"),  # Validation has no node of the rare class to rank.
        ((69, 65, 58, 33), "accuracy"),
        ((140, 30, 30), "balanced_accuracy"),
        ((97, 97, 6), "balanced_accuracy"),
    ],
)
def test_only_a_users_unbalanced_classes_get_another_metric(sizes, metric):
    assert trainer_for(as_users_own(ring_of(*sizes)), Settings()).run.problem.metric == metric
    assert trainer_for(ring_of(*sizes), Settings()).run.problem.metric == "accuracy"


def test_a_ranking_of_one_class_is_refused():
    with pytest.raises(UserError, match="validation labels are all of one class"):
        trainer_for(as_users_own(ring_of(197, 3)), Settings(metric="auc"))


def test_the_bootstrap_tells_a_better_ranking_from_an_equal_one():
    classes, logits = drawn((0.8, 0.2))
    problem, perfect = Problem("auc", SPLIT, classes), np.eye(2)[classes.codes]
    assert paired_bootstrap(problem, logits, logits) == 1
    assert paired_bootstrap(problem, logits, perfect) < 0.01


def test_the_verdict_knows_that_a_smaller_error_is_better():
    source = Source("regions", choices={"graphs": 100, "side": 3, "spread": 1, "epochs": 20})
    data = source.load()
    settings = replace(source.settings(data), task="graph-regression", metric="mae")
    trained = trainer_for(data, contestant(data, settings, "spectral")).finish()
    untrained = trainer_for(data, contestant(data, settings, "sum")).run
    assert trained.test_score < untrained.test_score
    assert verdict([untrained, trained]).startswith("Ahead: spectral, over sum, with mean absolute")

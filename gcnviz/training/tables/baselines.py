"""What an analyst would use without the graph. Each gives an output as a network does.

They learn from the same training labels, with the same class weights, and validation tunes them.
"""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multioutput import MultiOutputRegressor

from gcnviz.graphs.graph import Floats
from gcnviz.training.metrics import score, weighs_classes
from gcnviz.training.run import Problem

# In each, the first is scikit-learn's default, which stands where nothing validates.
_PENALTIES = (1, 100, 10, 0.1, 0.01, 0.001)
_ROUNDS = (100, 10, 30, 300)
_MOST_COLUMNS_FOR_TREES = 500


def majority(problem: Problem, features: csr_array) -> Floats:
    """The commonest class among the labels known before the test, or the training mean."""
    count, split = features.shape[0], problem.split
    if problem.targets is not None:
        return np.tile(problem.target_scales[0], (count, 1))
    commonest = np.bincount(problem.classes.codes[np.r_[split.train, split.validation]]).argmax()
    return np.tile(np.eye(len(problem.classes.names))[commonest], (count, 1))


def linear(
    problem: Problem, features: csr_array, penalties: Iterable[float] = _PENALTIES
) -> Floats:
    """Logistic regression, or for numbers ridge regression."""
    models = (
        LogisticRegression(C=1 / penalty, max_iter=300, class_weight=_class_weight(problem))
        if problem.targets is None
        else Ridge(penalty)
        for penalty in penalties
    )
    is_dense = features.nnz > features.shape[0] * features.shape[1] / 4
    return _best(problem, models, features.toarray() if is_dense else features)


def boosted_trees(problem: Problem, features: csr_array) -> Floats:
    """Trees need a dense table, so of a wide one they get only the fullest columns."""
    filled = features[problem.split.train].count_nonzero(axis=0)
    columns = np.sort(np.argsort(-filled, kind="stable")[:_MOST_COLUMNS_FOR_TREES])
    leaf = int(np.clip(len(problem.split.train) // 20, 1, 20))
    options = {"min_samples_leaf": leaf, "early_stopping": False, "random_state": 0}
    models = (
        HistGradientBoostingClassifier(
            max_iter=rounds, class_weight=_class_weight(problem), **options
        )
        if problem.targets is None
        else MultiOutputRegressor(HistGradientBoostingRegressor(max_iter=rounds, **options))
        for rounds in _ROUNDS
    )
    return _best(problem, models, features[:, columns].toarray())


def _class_weight(problem: Problem) -> str | None:
    return "balanced" if weighs_classes(problem.metric) else None


def _best(problem: Problem, models: Iterator[Any], features: Floats | csr_array) -> Floats:
    outputs = (_output(problem, model, features) for model in models)
    if not len(rows := problem.split.validation):
        return next(outputs)
    return max(outputs, key=lambda each: problem.merit(score(problem, each, rows, problem.metric)))


def _output(problem: Problem, model: Any, features: Floats | csr_array) -> Floats:
    train, count = problem.split.train, features.shape[0]
    if problem.targets is not None:
        model.fit(features[train], problem.targets.to_numpy()[train])
        return np.asarray(model.predict(features)).reshape(count, -1)
    labels = problem.classes.codes[train]
    if not np.ptp(labels):
        return np.tile(np.eye(len(problem.classes.names))[labels[0]], (count, 1))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(features[train], labels)
    chances = np.zeros((count, len(problem.classes.names)))
    chances[:, model.classes_] = model.predict_proba(features)
    return np.asarray(np.log(chances.clip(min=1e-300)))

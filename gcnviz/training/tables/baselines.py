"""What an analyst would use without the graph. Each gives an output as a network does.

They learn from the same training labels, with the same class weights, and validation tunes them.
"""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multioutput import MultiOutputRegressor
from sklearn.preprocessing import StandardScaler

from gcnviz.graphs.graph import Floats
from gcnviz.training.metrics import score, weighs_classes
from gcnviz.training.problem import Problem

# In each, the first is scikit-learn's default, which stands where nothing validates.
_PENALTIES = (1, 1000, 100, 10, 0.1, 0.01)
_LEAVES = (31, 4)
_USUAL_ROUNDS, _ROUNDS = 100, (10, 30, 100, 300)
_MOST_COLUMNS_FOR_TREES = 500


def majority(problem: Problem, features: csr_array) -> Floats:
    return problem.blind_output


def linear(problem: Problem, features: csr_array) -> Floats:
    """Logistic or ridge regression, on the features as they are or each scaled to variance 1."""
    scaled = StandardScaler(with_mean=False).fit_transform(features)
    outputs = (
        linear_with(penalty, problem, each) for each in (features, scaled) for penalty in _PENALTIES
    )
    return _best(problem, outputs)


def linear_with(penalty: float, problem: Problem, features: csr_array) -> Floats:
    model = Ridge(penalty)
    if problem.targets is None:
        model = LogisticRegression(C=1 / penalty, max_iter=300, class_weight=_class_weight(problem))
    is_dense = features.nnz > features.shape[0] * features.shape[1] / 4
    return _output(problem, model, features.toarray() if is_dense else features)


def boosted_trees(problem: Problem, features: csr_array) -> Floats:
    """Trees need a dense table, so of a wide one they get only the fullest columns."""
    filled = features[problem.split.train].count_nonzero(axis=0)
    columns = np.sort(np.argsort(-filled, kind="stable")[:_MOST_COLUMNS_FOR_TREES])
    table = features[:, columns].toarray()

    def grown(leaves: int, rounds: int) -> Floats:
        options = {
            "max_leaf_nodes": leaves,
            "max_iter": rounds,
            "min_samples_leaf": int(np.clip(len(problem.split.train) // 20, 1, 20)),
            "early_stopping": False,
            "random_state": 0,
        }
        model = MultiOutputRegressor(HistGradientBoostingRegressor(**options))
        if problem.targets is None:
            model = HistGradientBoostingClassifier(class_weight=_class_weight(problem), **options)
        return _output(problem, model, table)

    def while_improving(leaves: int) -> Iterator[Floats]:
        best = -np.inf
        for rounds in _ROUNDS:
            yield (output := grown(leaves, rounds))
            if (merit := _merit(problem, output)) <= best:
                return
            best = merit

    if not len(problem.split.validation):
        return grown(_LEAVES[0], _USUAL_ROUNDS)
    return _best(problem, (each for leaves in _LEAVES for each in while_improving(leaves)))


def _class_weight(problem: Problem) -> str | None:
    return "balanced" if weighs_classes(problem.metric) else None


def _merit(problem: Problem, output: Floats) -> float:
    return problem.merit(score(problem, output, problem.split.validation, problem.metric))


def _best(problem: Problem, outputs: Iterator[Floats]) -> Floats:
    if not len(problem.split.validation):
        return next(outputs)
    return max(outputs, key=lambda output: _merit(problem, output))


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

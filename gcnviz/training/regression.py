"""What the regression tasks share: standardised targets, the baseline and R²."""

import numpy as np
import pandas as pd
import torch

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Floats
from gcnviz.training.run import Metrics, Problem
from gcnviz.training.splits import Split


def r_squared(truth: Floats, predicted: Floats) -> float:
    """1 − error / variance, averaged over the columns. A constant column counts as 0."""
    error, variance = ((truth - predicted) ** 2).mean(axis=0), truth.var(axis=0)
    return float(np.mean(1 - np.divide(error, variance, np.ones(len(error)), where=variance > 0)))


class Regression:
    """The loss is on targets standardised by the training rows; the output is in their units."""

    def __init__(self, targets: pd.DataFrame, split: Split, noun: str) -> None:
        if len(split.train) < 2 or len(split.test) < 2:
            raise UserError(f"Too few {noun}s have a value to train and test on; give more.")
        self._truth = truth = targets.to_numpy()
        self._mean, spread = truth[split.train].mean(axis=0), truth[split.train].std(axis=0)
        self._spread = np.where(spread > 0, spread, 1)
        self.standardized = torch.tensor((truth - self._mean) / self._spread, dtype=torch.float32)
        baselines = {"mean": r_squared(truth[split.test], self._mean)}
        self.problem = Problem("r2", split, targets=targets, baselines=baselines)

    def in_units(self, standardized: Floats) -> Floats:
        return np.asarray(self._mean + self._spread * standardized)

    def measure(self, output: Floats) -> Metrics:
        loss, score = {}, {}
        with np.errstate(invalid="ignore", over="ignore"):  # The trainer reports a diverged loss.
            for part, rows in self.problem.split.parts().items():
                errors = (output[rows] - self._truth[rows]) / self._spread
                loss[part] = float(np.mean(errors**2))
                score[part] = r_squared(self._truth[rows], output[rows])
        return Metrics(loss, score)

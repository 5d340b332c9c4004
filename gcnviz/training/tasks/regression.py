"""What the regression tasks share: standardised targets, the baseline and the scores."""

from dataclasses import replace

import numpy as np
import pandas as pd
import torch

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Floats
from gcnviz.settings import Metric
from gcnviz.training.metrics import score
from gcnviz.training.problem import Problem
from gcnviz.training.run import Metrics
from gcnviz.training.splits import Split


class Regression:
    """The loss is on targets standardised by the training rows; the output is in their units."""

    def __init__(self, targets: pd.DataFrame, split: Split, noun: str, metric: Metric) -> None:
        if len(split.train) < 2 or len(split.test) < 2:
            raise UserError(f"Too few {noun}s have a value to train and test on; give more.")
        self._truth = truth = targets.to_numpy()
        problem = Problem(metric, split, targets=targets)
        self._mean, self._spread = problem.target_scales
        self.standardized = torch.tensor((truth - self._mean) / self._spread, dtype=torch.float32)
        baseline = score(problem, problem.blind_output, split.test, problem.metric)
        self.problem = replace(problem, baselines={"mean": baseline})

    def in_units(self, standardized: Floats) -> Floats:
        return np.asarray(self._mean + self._spread * standardized)

    def measure(self, output: Floats) -> Metrics:
        loss, scores = {}, {}
        with np.errstate(invalid="ignore", over="ignore"):  # The trainer reports a diverged loss.
            for part, rows in self.problem.split.parts().items():
                errors = (output[rows] - self._truth[rows]) / self._spread
                loss[part] = float(np.mean(errors**2))
                scores[part] = score(self.problem, output, rows, self.problem.metric)
        return Metrics(loss, scores)

"""Tasks, splits, the steppable trainer and the history of a run."""

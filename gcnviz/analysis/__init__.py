"""What is computed from a run in order to look at it."""

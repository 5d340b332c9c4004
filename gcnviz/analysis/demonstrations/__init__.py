"""Small worked cases that need no training."""

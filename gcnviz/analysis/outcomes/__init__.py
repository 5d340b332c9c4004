"""What a run got right and wrong, and how runs compare."""

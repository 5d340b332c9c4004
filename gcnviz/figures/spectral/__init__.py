"""Pictures of a graph's matrices, its spectrum and its filters."""

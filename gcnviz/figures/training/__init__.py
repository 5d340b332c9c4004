"""Pictures of a run: its predictions, its embeddings and its curves."""

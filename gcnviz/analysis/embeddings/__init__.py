"""Embeddings in the plane, and which points lie together."""

"""Pictures of clusters, and of poolings side by side."""

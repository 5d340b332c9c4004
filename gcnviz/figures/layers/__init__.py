"""Pictures of what each layer does."""

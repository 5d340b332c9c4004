"""Recording a model that is trained in someone else's script."""

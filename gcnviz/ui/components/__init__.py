"""The browser-side views: the canvas stage and the graph editor."""

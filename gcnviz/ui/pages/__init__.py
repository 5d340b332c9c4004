"""One module for each route, each with a `render(workspace)`."""

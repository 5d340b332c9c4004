"""Rows and cells of text, and the edge lists, matrices and node tables that they make."""

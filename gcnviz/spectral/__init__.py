"""Laplacians, their eigenpairs, and the filters and propagation rules built on them."""

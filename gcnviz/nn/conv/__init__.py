"""Graph convolutions, a file for each paper. `gcn.py` is the one to read first."""

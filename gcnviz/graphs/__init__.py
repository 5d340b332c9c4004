"""Graphs and sets of graphs: building, editing, generating and laying them out."""

"""Formats that hold a graph as a matrix, or as arrays of numbers."""

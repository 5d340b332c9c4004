"""Formats with a syntax of their own, a file for each."""

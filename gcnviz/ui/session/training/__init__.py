"""A visitor's runs, races and comparisons."""

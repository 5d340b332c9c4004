"""Users' files. One with a single sensible reading gets it, and one with two gets a question."""

"""For a user's table: which model suits it, and what can be had from it without the graph."""

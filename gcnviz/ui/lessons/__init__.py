"""Guided walks that drive the other pages. Each is a TOML file; ours are in `shipped/`."""

"""The manual, which the app serves itself so that it works offline."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
DOCS = _PACKAGE / "docs" if (_PACKAGE / "docs").is_dir() else _PACKAGE.parent / "docs"
"""A wheel has the pages inside the package, and a checkout has them beside it."""
ADDRESS = "_gcnviz/manual"
"""Relative to any page of the app."""

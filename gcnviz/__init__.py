"""A browser laboratory for graph convolutional networks.

The names in `__all__` are public. Every module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gcnviz.project.loading import load
    from gcnviz.project.recorder import Recorder
    from gcnviz.project.results import load_run, train
    from gcnviz.project.viewing import show

__all__ = ["Recorder", "load", "load_run", "show", "train"]
_MODULES = {
    "Recorder": "recorder",
    "load": "loading",
    "load_run": "results",
    "show": "viewing",
    "train": "results",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts quickly."""
    if name not in _MODULES:
        raise AttributeError(f"module 'gcnviz' has no attribute {name!r}")
    return getattr(import_module(f"gcnviz.project.{_MODULES[name]}"), name)

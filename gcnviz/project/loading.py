"""`gcnviz.load`: one way in for names, files and other libraries' graphs."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, Graph, GraphSet, as_users_own
from gcnviz.project.file import Project, open_source
from gcnviz.settings import Settings
from gcnviz.settings.option import Value
from gcnviz.sources.catalogue.downloads import data_folder
from gcnviz.sources.files.file import File
from gcnviz.sources.files.roles.choices import NODE_ROLES, ROLES, Roles
from gcnviz.sources.objects import graph_of_object
from gcnviz.sources.source import Source, locate

Location = str | os.PathLike[str]

_PATH_READ: WeakKeyDictionary[Dataset, Path] = WeakKeyDictionary()
"""The file that `load` has read each graph from, which saving must not replace."""


def load(
    source: Any,
    nodes: Location | pd.DataFrame | None = None,
    data_dir: Location | None = None,
    **roles: Value,
) -> Dataset:
    """Return a graph for `show` and `Recorder`.

    Args:
        source: a catalogue name, the path of a file or a folder, a networkx graph, a SciPy or
            NumPy adjacency matrix, a PyTorch Geometric graph or data set, or a list of graphs.
        nodes: a node table, as a path or a DataFrame.
        data_dir: where to look for benchmark data before downloading it.
        roles: answers where a file has two readings, such as `decimal="comma"`.
    """
    _check_roles(roles)
    return _opened(source, nodes, data_dir, roles)[0].data


def load_with_settings(
    source: Any,
    nodes: Location | pd.DataFrame | None,
    data_dir: Location | None,
    choices: Mapping[str, Value],
) -> tuple[Dataset, Settings]:
    """What `load` reads, and the settings that suit it with any `choices` on top of them."""
    project, chosen = _opened(source, nodes, data_dir, choices)
    return project.data, chosen.settings(project.data, project.settings)


def load_like(
    like: Graph, source: Any, nodes: Location | pd.DataFrame | None, roles: Mapping[str, Value]
) -> Dataset:
    """Read data for a model that was trained on the graph `like`."""
    _check_roles(roles)
    return _opened(source, nodes, None, roles, like)[0].data


def _check_roles(roles: Mapping[str, Value]) -> None:
    if unknown := [name for name in roles if name not in ROLES]:
        raise UserError(f"There is no role {unknown[0]!r}; choose from {', '.join(ROLES)}.")


def _opened(
    source: Any,
    nodes: Location | pd.DataFrame | None,
    data_dir: Location | None,
    choices: Mapping[str, Value],
    like: Graph | None = None,
) -> tuple[Project, Source]:
    table = None
    if isinstance(nodes, pd.DataFrame):
        table = File.of_text("the node table", _as_csv(nodes))
    elif nodes is not None:
        table = File.at(Path(nodes).expanduser())
    if isinstance(source, str | os.PathLike):
        chosen = Source(locate(source), table, choices, like)
        project = open_source(chosen, data_folder(data_dir))
        if not isinstance(chosen.origin, str):
            _PATH_READ[project.data] = Path(source).expanduser().absolute()
        return project, chosen
    chosen = Source(File("The graph", b""), table, choices, like)
    if not isinstance(source, Graph | GraphSet):
        # With a node table, the roles of the nodes' columns are about that.
        own = {k: value for k, value in choices.items() if not table or k not in NODE_ROLES}
        source = as_users_own(graph_of_object(source, Roles.among(own)))
    data = chosen.with_nodes(source)
    return Project(data, chosen.defaults(data)), chosen


def inputs_of(data: Dataset) -> list[Path]:
    return [_PATH_READ[data]] if data in _PATH_READ else []


def _as_csv(nodes: pd.DataFrame) -> str:
    """The index may be what names the nodes. It needs a title, or the header looks like data."""
    if "id" in nodes and isinstance(nodes.index, pd.RangeIndex):
        return str(nodes.to_csv(index=False))
    is_untitled = not any(nodes.index.names)
    return str(nodes.to_csv(index_label="index" if is_untitled else None))

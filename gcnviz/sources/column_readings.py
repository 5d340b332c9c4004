"""What each node column has become, for the dialog in which the user can change that."""

from dataclasses import dataclass

from gcnviz.graphs.encodings import Kind, described
from gcnviz.graphs.features import kind_of
from gcnviz.graphs.graph import Graph
from gcnviz.sources.files.roles.choices import NONE, Roles, joined
from gcnviz.wording import counted


@dataclass(frozen=True)
class ColumnReading:
    """`kind` is None for a column that is left out."""

    title: str
    kind: Kind | None
    description: str


def column_reading(graph: Graph, title: str, roles: Roles) -> ColumnReading:
    """A kind that the user has asked for is shown, even if the column cannot be read so."""
    kind = kind_of(graph, title) if title in graph.feature_columns else None
    asked = roles.kinds_by_title.get(title, kind or NONE)
    if asked != (kind or NONE):
        return ColumnReading(title, None if asked == NONE else Kind(asked), "")
    column = graph.nodes[title]
    if kind is None:
        return ColumnReading(title, None, counted(column.nunique(), "different value"))
    return ColumnReading(title, kind, described(column, kind))


def with_kind(roles: Roles, title: str, kind: str) -> str:
    """The role `kinds`, once this column has that kind."""
    return joined(f"{name}:{each}" for name, each in (roles.kinds_by_title | {title: kind}).items())

"""From a file or a folder to a graph, in steps between which a preview can stop."""

from dataclasses import dataclass, replace
from functools import cached_property

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, Graph, GraphSet, as_users_own
from gcnviz.sources.files.containers import linqs
from gcnviz.sources.files.containers.archives import Folder
from gcnviz.sources.files.containers.exported import is_export, read_export
from gcnviz.sources.files.containers.folders import edge_part, node_part, opened, table_in
from gcnviz.sources.files.containers.tu_sets import is_tu_part, read_tu_set
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.arrays.variables import Variables, graph_of_variables
from gcnviz.sources.files.formats.known import Parsed, parse
from gcnviz.sources.files.formats.records import Records, graph_of_records
from gcnviz.sources.files.roles.choices import Roles
from gcnviz.sources.files.roles.node_columns import with_roles
from gcnviz.sources.files.tables.cells import listed
from gcnviz.sources.files.tables.edge_list import graph_of_edges
from gcnviz.sources.files.tables.matrix_tables import MatrixTable, graph_of_matrix_table
from gcnviz.sources.files.tables.node_tables import node_rows, with_node_table
from gcnviz.sources.files.tables.rows import Table


@dataclass(frozen=True, eq=False)
class Reading:
    """Each step is done once, when it is first needed, and may raise a `UserError`."""

    origin: File | Folder
    nodes: File | None
    roles: Roles

    @cached_property
    def contents(self) -> File | Folder:
        return opened(self.origin)

    @cached_property
    def parts(self) -> Folder | None:
        """The files or sheets to choose from, unless they make one whole of a known kind."""
        found = self.contents
        if isinstance(found, File) or is_export(found) or any(map(is_tu_part, found.files)):
            return None
        return found

    @cached_property
    def edge_part(self) -> File | None:
        return edge_part(self.parts, self.roles.sheet) if self.parts else None

    @cached_property
    def node_part(self) -> File | None:
        if self.nodes or not self.parts:
            return None
        return node_part(self.parts, self.edge_part, self.roles.node_sheet)

    @cached_property
    def node_file(self) -> File | None:
        if self.nodes:
            return table_in(self.nodes, self.roles.node_sheet)
        return self.node_part and table_in(self.node_part)

    @cached_property
    def parsed(self) -> tuple[str, Parsed]:
        """The name of the format, which is blank for a whole folder, and what is in it."""
        found = opened(self.edge_part) if self.edge_part else self.contents
        if isinstance(found, File):
            return parse(found, self.roles)
        if self.edge_part is None:
            return "", read_export(found) if is_export(found) else read_tu_set(found)
        if not all(file.separator for file in found.files):
            raise UserError(f"{self.origin.name} has archives within archives; unpack it first.")
        return parse(edge_part(found), self.roles)

    @cached_property
    def bare(self) -> Dataset:
        """The data without any node table."""
        match self.parsed[1]:
            case Table() as table:
                return graph_of_edges(table, self.roles)
            case MatrixTable() as matrix:
                return graph_of_matrix_table(matrix)
            case Records() as records:
                return graph_of_records(records, self.roles)
            case Variables() as variables:
                return graph_of_variables(variables, self.roles)
            case data:
                return data

    @cached_property
    def described(self) -> Dataset:
        """The data with its node table, and the reader's guesses at the label and features."""
        data = self.bare
        if isinstance(data, GraphSet):
            return data
        notes, used = [], [self.edge_part, self.node_part]
        try:
            data = with_nodes(data, self.node_file, self.roles) if self.node_file else data
        except UserError as error:
            # Nobody asked for a table that merely looks like one of nodes.
            if self.nodes or self.roles.node_sheet:
                raise
            notes.append(f"Left out the node table: {error}")
        if self.parts and self.edge_part and len(self.parts.files) > 1:
            notes.append(f"Read the edges from {self.edge_part.title!r}.")
            if unused := [f.title for f in self.parts.files if not any(f is u for u in used)]:
                notes.append(f"Not used in {self.parts.name}: {listed(unused)}.")
        return replace(data, notes=(*notes, *data.notes))

    def data(self) -> Dataset:
        try:
            data = self.described
        except MemoryError:
            cause = "needs more memory than there is; use a smaller graph"
            raise UserError(f"{self.origin.name} {cause}.") from None
        if isinstance(data, GraphSet):
            if self.nodes or self.roles.label or self.roles.features or self.roles.split:
                raise set_has_no_nodes(self.origin.name)
            return as_users_own(data)
        return as_users_own(with_roles(data, self.roles, (self.nodes or self.origin).name))


def with_nodes(graph: Graph, file: File, roles: Roles) -> Graph:
    if file.suffix == linqs.SUFFIX:
        return linqs.with_content(graph, file)
    return with_node_table(graph, node_rows(file, graph), roles)


def set_has_no_nodes(name: str) -> UserError:
    return UserError(f"{name} is a set of graphs; leave out the node table and its columns.")

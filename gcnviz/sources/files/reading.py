"""From a file or a folder to a graph, in steps between which a preview can stop."""

from dataclasses import dataclass, replace
from functools import cached_property

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, Graph, GraphSet, as_users_own
from gcnviz.sources.files.containers.archives import Folder
from gcnviz.sources.files.containers.exported import is_export, read_export
from gcnviz.sources.files.containers.folders import edge_part, node_part, opened, table_in
from gcnviz.sources.files.containers.ogb import is_ogb, read_ogb
from gcnviz.sources.files.containers.tu_sets import is_tu_set, read_tu_set
from gcnviz.sources.files.draft import Draft
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.arrays.variables import Variables, draft_of_variables
from gcnviz.sources.files.formats.known import Parsed, parse
from gcnviz.sources.files.formats.records import Records, draft_of_records
from gcnviz.sources.files.roles.choices import Roles
from gcnviz.sources.files.roles.header import has_header
from gcnviz.sources.files.roles.node_columns import with_plain_columns, with_roles
from gcnviz.sources.files.tables.cells import flattened, listed
from gcnviz.sources.files.tables.edge_list import draft_of_edges
from gcnviz.sources.files.tables.matrix_tables import MatrixTable, graph_of_matrix_table
from gcnviz.sources.files.tables.node_files import is_table, with_node_file
from gcnviz.sources.files.tables.node_tables import OtherNodesError
from gcnviz.sources.files.tables.rows import Rows, Table, read_rows

# The folders that make one whole: how each is known, and its reader.
_LAYOUTS = ((is_export, read_export), (is_tu_set, read_tu_set), (is_ogb, read_ogb))


@dataclass(frozen=True, eq=False)
class Reading:
    """Each step is done once, when it is first needed, and may raise a `UserError`.

    `origin` may also be data that is read already, to which only `nodes` is to be added. If it
    `has_run`, the new columns get no role unless the user gives them one.
    """

    origin: File | Folder | Draft | GraphSet
    nodes: File | None
    roles: Roles
    has_run: bool = False

    @cached_property
    def contents(self) -> File | Folder | Draft | GraphSet:
        if isinstance(self.origin, File | Folder):
            return opened(self.origin, self.roles.encoding)
        return self.origin

    @cached_property
    def parts(self) -> Folder | None:
        """The files or sheets to choose from, unless they make one whole."""
        found = self.contents
        if isinstance(found, Folder) and not any(is_it(found) for is_it, _ in _LAYOUTS):
            return found
        return None

    @cached_property
    def edge_part(self) -> File | None:
        return edge_part(self.parts, self.roles.sheet) if self.parts else None

    @cached_property
    def node_part(self) -> File | None:
        if self.nodes or not self.parts or not self.edge_part:
            return None
        return node_part(self.parts, self.edge_part, self.roles.node_sheet)

    @cached_property
    def edge_file(self) -> File | None:
        """The one file or sheet with the graph in it."""
        if self.edge_part is None:
            return self.contents if isinstance(self.contents, File) else None
        found = opened(self.edge_part, self.roles.encoding)
        if isinstance(found, File):
            return found
        if not all(file.separator for file in found.files):
            raise UserError(f"{found.name} is an archive within an archive; unpack it first.")
        return edge_part(found)

    @cached_property
    def node_file(self) -> File | None:
        if self.nodes:
            return table_in(self.nodes, self.roles.node_sheet, self.roles.encoding)
        return self.node_part and table_in(self.node_part, encoding=self.roles.encoding)

    @cached_property
    def parsed(self) -> tuple[str, Parsed | Draft]:
        """The name of the format, which is blank for a whole folder, and what is in it."""
        if self.edge_file:
            return parse(self.edge_file, self.roles)
        found = self.contents
        if isinstance(found, Folder):
            return "", next(read(found) for is_it, read in _LAYOUTS if is_it(found))
        assert not isinstance(found, File)
        return "", found

    @cached_property
    def edge_table(self) -> Table | None:
        rows, header = self.parsed[1], self.roles.header
        if not isinstance(rows, Rows):
            return None
        return rows.table(has_header(rows, self._listed_nodes) if header is None else header)

    @cached_property
    def bare(self) -> Draft | GraphSet:
        """The data without any node table."""
        match self.edge_table or self.parsed[1]:
            case Table() as table:
                return draft_of_edges(table, self.roles)
            case MatrixTable() as matrix:
                return Draft.of(graph_of_matrix_table(matrix, self.roles), matrix.rows.file.name)
            case Records() as records:
                return draft_of_records(records, self.roles)
            case Variables() as variables:
                return draft_of_variables(variables, self.roles)
            case Graph() as graph:
                return Draft.of(graph, self._name)
            case data:
                assert isinstance(data, Draft | GraphSet)
                return data

    @cached_property
    def draft(self) -> Draft | GraphSet:
        """The data with its node table."""
        draft, used = self.bare, [self.edge_part]
        if isinstance(draft, GraphSet):
            if self.nodes or self.roles.changes_inputs:
                cause = "is a set of graphs; leave out the node table and its columns"
                raise UserError(f"{self._name} {cause}.")
            return draft
        try:
            if self.node_file:
                draft = with_node_file(draft, self.node_file, self.roles)
                used.append(self.node_part)
        except OtherNodesError:
            # Nobody asked for a part that merely looks like a table of these nodes.
            if self.nodes or self.roles.node_sheet:
                raise
        if not (self.parts and self.edge_part and len(self.parts.files) > 1):
            return draft
        notes = [f"Read the edges from {self.edge_part.title!r}."]
        if unused := [file.title for file in self.parts.files if all(file is not u for u in used)]:
            notes.append(f"Not used in {self.parts.name}: {listed(unused)}.")
        return replace(draft, graph=replace(draft.graph, notes=(*notes, *draft.graph.notes)))

    @cached_property
    def data(self) -> Dataset:
        try:
            draft = self.draft
            if isinstance(draft, GraphSet):
                return as_users_own(draft)
            if isinstance(self.origin, Draft) and self.keeps_run:
                return with_plain_columns(self.origin.graph, draft)
            if self.has_run:
                draft = draft.noting("The inputs or labels are new, so training starts afresh.")
            return as_users_own(with_roles(draft, self.roles))
        except MemoryError:
            cause = "needs more memory than there is; use a smaller graph"
            raise UserError(f"{self._name} {cause}.") from None

    @property
    def keeps_run(self) -> bool:
        """Whether the run's inputs, labels and split all stay as they were."""
        if not self.has_run or self.roles.changes_inputs:
            return False
        return not isinstance(self.draft, Draft) or bool(self.draft.from_table) or not self.nodes

    @property
    def _name(self) -> str:
        return self.origin.name if isinstance(self.origin, File | Folder) else "The data"

    def _listed_nodes(self) -> list[str]:
        """All that the node table says below its first row, which may be a header."""
        if not self.node_file or not is_table(self.node_file):
            return []
        cells = read_rows(self.node_file, lambda _: False).cells
        return list(flattened(cells.iloc[1:, :30]))

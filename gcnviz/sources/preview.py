"""What the reader understood of a file, for a dialog in which the user can correct it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.columns import MAX_CLASSES, classes_of
from gcnviz.graphs.features import possible_features
from gcnviz.graphs.graph import Dataset, Graph
from gcnviz.settings.option import Value
from gcnviz.sources.column_readings import ColumnReading, column_reading
from gcnviz.sources.files.containers.archives import Folder
from gcnviz.sources.files.containers.folders import opened
from gcnviz.sources.files.draft import Draft
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.arrays.variables import Variables
from gcnviz.sources.files.formats.known import FORMAT_NAMES
from gcnviz.sources.files.formats.records import Records, weight_attribute
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.reading import Reading
from gcnviz.sources.files.roles.choices import NODE_ROLES, NONE, ROLES, Roles, joined
from gcnviz.sources.files.roles.ends import end_columns
from gcnviz.sources.files.roles.names import name_column
from gcnviz.sources.files.roles.typed_columns import as_classes
from gcnviz.sources.files.tables.cells import as_cells
from gcnviz.sources.files.tables.edge_list import weight_column
from gcnviz.sources.files.tables.node_files import is_table
from gcnviz.sources.files.tables.node_tables import id_column, read_node_table
from gcnviz.sources.files.tables.numbers import COMMA, POINT, has_doubtful_numbers
from gcnviz.sources.files.tables.rows import Rows, Table

T = TypeVar("T")

_EDGE_COLUMNS = ("from", "to", "weight")
_NODE_COLUMNS = tuple(role for role in NODE_ROLES if role != "node_sheet")
# The choices that mean nothing any more once the role before them has changed.
_DEPENDENTS = {
    "sheet": (*_EDGE_COLUMNS, "header", "bipartite", "format", "variable"),
    "format": (*_EDGE_COLUMNS, "header", "bipartite", "variable"),
    "variable": ("weight",),
    "header": _EDGE_COLUMNS,
    "encoding": (*_EDGE_COLUMNS, *_NODE_COLUMNS),
    "node_sheet": _NODE_COLUMNS,
    "label": ("missing",),
    "features": ("kinds",),
}
_MOST_ENCODINGS, _MOST_KINDS = 12, 24


@dataclass(frozen=True)
class Choice:
    """A role and the value that it has, which is None while that is in question.

    A switch has no options. `features` and `missing` take several, as `joined` writes them.
    """

    role: str
    options: tuple[str, ...]
    taken: Value | None


@dataclass(frozen=True, eq=False)
class Preview:
    """As much as can be shown of a file.

    Attributes:
        outcome: the data, or why it cannot be opened.
        edges, nodes: their first rows, as text.
        columns: what the node columns become, or the first of them if it `has_more_columns`.
        classes: how many nodes each class has.
        odd_words: a few names that depend on the encoding.
        drops_run: whether a project's run is left behind.
    """

    outcome: Dataset | UserError
    edges: pd.DataFrame | None = None
    nodes: pd.DataFrame | None = None
    choices: dict[str, Choice] = field(default_factory=dict)
    classes: dict[str, int] = field(default_factory=dict)
    odd_words: list[str] = field(default_factory=list)
    drops_run: bool = False
    columns: list[ColumnReading] = field(default_factory=list)
    has_more_columns: bool = False


def preview(reading: Reading, rows: int = 8) -> Preview:
    outcome = _outcome(reading)
    shown, open_roles = _provisional(reading)
    graph = _tried(lambda: shown.data)
    graph = graph if isinstance(graph, Graph) else None
    node_table = _node_table(shown)

    choices = {}
    for choice in (
        *_part_choices(shown),
        *_edge_choices(shown, replace(shown.roles, weight=reading.roles.weight)),
        *_node_choices(shown, graph, node_table),
        *_text_choices(shown, node_table),
    ):
        said = reading.roles.get(choice.role)
        if choice.role in open_roles:
            choice = replace(choice, taken=None)
        elif said in choice.options or isinstance(said, bool):
            choice = replace(choice, taken=said)
        choices[choice.role] = choice
    odd_words = [word for file in _legacy_files(shown) for word in _odd_words(file)]
    titles, columns = [], []
    if graph and "features" in choices:
        titles = possible_features(graph)
        columns = [column_reading(graph, title, reading.roles) for title in titles[:_MOST_KINDS]]
    return Preview(
        outcome,
        _edge_rows(shown, rows),
        _node_rows(graph, node_table, rows),
        choices,
        _class_sizes(graph) if graph and not open_roles else {},
        list(dict.fromkeys(odd_words))[:4],
        drops_run=graph is not None and shown.has_run and not shown.keeps_run,
        columns=columns,
        has_more_columns=len(titles) > len(columns),
    )


def after_choosing(reading: Reading, role: str, value: Value) -> dict[str, Value]:
    """Return all the user's choices once `role` has this value."""
    said = {name: each for name in ROLES if (each := reading.roles.get(name)) not in (None, "")}
    choices = {name: each for name, each in said.items() if name not in _DEPENDENTS.get(role, ())}
    rows = _tried(lambda: reading.parsed[1]) if role == "header" else None
    if isinstance(rows, Rows) and (before := _tried(lambda: reading.edge_table)):
        # The columns keep their roles under their new titles.
        after = rows.table(bool(ROLES[role].parse(role, value))).cells.columns
        if len(after) == before.cells.shape[1]:
            titles = {NONE: NONE, **dict(zip(before.cells, after, strict=True))}
            choices |= {n: titles[str(said[n])] for n in _EDGE_COLUMNS if said.get(n) in titles}
    return choices | {role: value}


def _provisional(reading: Reading) -> tuple[Reading, set[str]]:
    """Get as far as possible, so that one doubt or fault does not hide the rest of the file.

    Return that reading, and the roles whose questions were answered only for it.
    """
    open_roles: set[str] = set()
    while isinstance(problem := _outcome(reading), UserError):
        if not isinstance(problem, Question):
            roles = _more_lenient(reading)
        elif problem.role in open_roles:
            break
        else:
            open_roles.add(problem.role)
            roles = reading.roles.updated({problem.role: next(iter(problem.answers))})
        if roles == reading.roles:
            break
        reading = replace(reading, roles=roles)
    return reading, open_roles


def _more_lenient(reading: Reading) -> Roles:
    """Give up the roles that may be why the reading has failed."""
    roles = reading.roles
    if _tried(lambda: reading.parsed) is None:
        return roles
    if _tried(lambda: reading.bare) is not None:
        return roles.updated({role: "" for role in _NODE_COLUMNS if role != "id"})
    return roles.updated({"from": "", "to": ""} if roles.weight == NONE else {"weight": NONE})


def _outcome(reading: Reading) -> Dataset | UserError:
    try:
        return reading.data
    except UserError as error:
        return error


def _tried(step: Callable[[], T]) -> T | None:
    try:
        return step()
    except (UserError, MemoryError):
        return None


def _part_choices(reading: Reading) -> Iterator[Choice]:
    """Which sheets or files are read, and as what."""
    if (parts := _tried(lambda: reading.parts)) and len(parts.files) > 1:
        edges, nodes = _tried(lambda: reading.edge_part), _tried(lambda: reading.node_part)
        yield Choice("sheet", _titles(parts), edges.title if edges else None)
        if not reading.nodes:
            yield Choice("node_sheet", (NONE, *_titles(parts)), nodes.title if nodes else NONE)
    book = _tried(lambda: reading.nodes and opened(reading.nodes))
    if isinstance(book, Folder) and len(book.files) > 1:
        sheet = _tried(lambda: reading.node_file)
        yield Choice("node_sheet", _titles(book), sheet.title if sheet else None)

    name, parsed = _tried(lambda: reading.parsed) or ("", None)
    if name or parsed is None:
        yield Choice("format", FORMAT_NAMES, name or None)
    if isinstance(parsed, Variables) and len(parsed.candidates) > 1:
        taken = _tried(lambda: parsed.adjacency(reading.roles))
        yield Choice("variable", tuple(parsed.candidates), taken)


def _edge_choices(reading: Reading, roles: Roles) -> Iterator[Choice]:
    parsed = _tried(lambda: reading.edge_table or reading.parsed[1])
    if isinstance(parsed, Records):
        weight = _tried(lambda: weight_attribute(parsed, roles))
        yield Choice("weight", (NONE, *parsed.edges), weight or NONE)
    if not isinstance(parsed, Table):
        return
    titles = tuple(parsed.cells)
    yield Choice("header", (), parsed.has_header)
    if ends := _tried(lambda: end_columns(parsed, roles)):
        draft = _tried(lambda: reading.bare)
        yield Choice("bipartite", (), isinstance(draft, Draft) and bool(draft.sides))
    yield Choice("from", titles, ends and ends[0])
    yield Choice("to", titles, ends and ends[1])
    weight = _tried(lambda: ends and weight_column(parsed, roles, ends))
    yield Choice("weight", (NONE, *titles), weight or NONE)


def _node_choices(reading: Reading, graph: Graph | None, table: Table | None) -> Iterator[Choice]:
    bare, roles = _tried(lambda: reading.bare), reading.roles
    if table and isinstance(bare, Draft):
        taken = _tried(lambda: id_column(table, bare, roles.id) or NONE)
        yield Choice("id", (NONE, *table.cells), taken)
    draft = _tried(lambda: reading.draft)
    if graph is None or not isinstance(draft, Draft) or not draft.titles:
        return
    titles = tuple(graph.nodes)
    numbers = graph.numeric_target if graph.numeric_target in titles else NONE
    yield Choice("label", (NONE, *titles), graph.target or numbers)
    yield Choice("features", titles, joined(graph.feature_columns))
    yield Choice("split", (NONE, *titles), next(iter(graph.splits), NONE))
    if reading.keeps_run:
        return
    yield Choice("name", (NONE, *draft.titles), name_column(draft, roles) or NONE)
    if (target := graph.target) in draft.titles:
        text = draft.as_text(target)
        no_class = as_classes(text, roles.missing, draft.owner, []).isna()
        if len(values := _distinct(text)) <= 2 * MAX_CLASSES:
            yield Choice("missing", values, joined(_distinct(text[no_class])))


def _text_choices(reading: Reading, node_table: Table | None) -> Iterator[Choice]:
    if files := _legacy_files(reading):
        taken = _tried(lambda: files[0].encoding)
        likely = [*filter(None, [taken]), *list(files[0].readings)[:_MOST_ENCODINGS]]
        yield Choice("encoding", tuple(dict.fromkeys(likely)), taken)
    tables = (_edge_rows(reading, 1000), node_table and node_table.cells.head(1000))
    if reading.roles.decimal or any(has_doubtful_numbers(t) for t in tables if t is not None):
        yield Choice("decimal", (POINT, COMMA), None)


def _edge_rows(reading: Reading, count: int) -> pd.DataFrame | None:
    parsed = _tried(lambda: reading.edge_table or reading.parsed[1])
    if isinstance(parsed, Table):
        return parsed.cells.head(count)
    if not isinstance(parsed, Records):
        return None
    cells = parsed.edges.head(count).copy()
    for place, title in enumerate(("source", "target")):
        title = f"{title} node" if title in cells else title
        cells.insert(place, title, parsed.nodes.index[parsed.arcs[:count, place]], True)
    return cells


def _node_rows(graph: Graph | None, table: Table | None, count: int) -> pd.DataFrame | None:
    if graph is not None and graph.nodes.shape[1]:
        return as_cells(graph.nodes.head(count))
    return table.cells.head(count) if table else None


def _node_table(reading: Reading) -> Table | None:
    file, bare = _tried(lambda: reading.node_file), _tried(lambda: reading.bare)
    if file is None or not isinstance(bare, Draft):
        return None
    return _tried(lambda: read_node_table(file, bare) if is_table(file) else None)


def _legacy_files(reading: Reading) -> list[File]:
    files = (_tried(lambda: reading.edge_file), _tried(lambda: reading.node_file))
    return [file for file in files if file and not file.is_unicode]


def _odd_words(file: File) -> list[str]:
    return file.odd_words(file.encoding) if _tried(lambda: file.text) else []


def _class_sizes(graph: Graph) -> dict[str, int]:
    classes = _tried(lambda: classes_of(graph.nodes, graph.target))
    return dict(zip(classes.names, classes.sizes.tolist(), strict=True)) if classes else {}


def _distinct(cells: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(cells) - {""}))


def _titles(folder: Folder) -> tuple[str, ...]:
    return tuple(file.title for file in folder.files)

"""Giving the node columns their roles: the names, the places, the split, the class and features."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.columns import MAX_CLASSES, is_quantity
from gcnviz.graphs.encodings import Kind
from gcnviz.graphs.features import kind_of, possible_features
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.sources.files.draft import Draft
from gcnviz.sources.files.roles.choices import Roles, chosen_or_none, parted
from gcnviz.sources.files.roles.column_kinds import (
    as_kind,
    chosen_kinds,
    guessed_kind,
    kind_by_looks,
    with_feature_columns,
)
from gcnviz.sources.files.roles.names import NAME_COLUMNS, with_shown_names
from gcnviz.sources.files.roles.split_columns import find_split, read_split
from gcnviz.sources.files.roles.typed_columns import as_classes, typed_table
from gcnviz.sources.files.tables.cells import column_named, key, listed
from gcnviz.sources.files.tables.vectors import VECTOR_NAMES, matrix_of_cells, with_features
from gcnviz.wording import counted

CLASS_COLUMNS = (
    *("class", "label", "target", "community", "category", "group", "club", "cluster"),
    *("modularityclass", "gt", "gnd", "labels", "nodelabel", "nodelabels", "type", "y", "value"),
)
_AXES = (("x", "y"), ("longitude", "latitude"), ("lon", "lat"), ("lng", "lat"), ("long", "lat"))
_DRAWING_COLUMNS = ("color", "colour", "shape", "shapetype", "fill", "graphics", "selected")
_NOTE_ON_ROLES = re.compile(r"Node (features|columns not used).*|Read .* as the class\.")
_SERIAL_COLUMNS = ("index", "suid", "fileid")


def with_roles(draft: Draft, roles: Roles) -> Graph:
    """Follow the user's roles, and guess the others among the columns that are still text."""
    columns = _NodeColumns(with_shown_names(draft, roles), roles)
    columns.take_vectors()
    columns.take_types()
    if roles.like is None:  # A trained model knows which columns it reads.
        columns.take_positions()
        columns.take_split()
        columns.take_target()
        columns.take_features()
    return replace(columns.graph, roles={**draft.graph.roles, **roles.of_columns})


def with_plain_columns(graph: Graph, draft: Draft) -> Graph:
    """Add a draft's columns to the graph that it was made from, and change nothing else."""
    if not draft.from_table:
        return graph
    cells, notes = draft.cells.iloc[: graph.node_count], list[str]()
    beside = {title: f"{title} ({draft.owner})" for title in graph.nodes}
    columns = typed_table(cells, notes).rename(columns=beside)
    notes.append(f"Added {listed(list(columns))} to colour by. The run is kept as it was trained.")
    if extra := len(draft.cells) - graph.node_count:
        notes.append(f"Left out {counted(extra, 'row')} for nodes that the run does not have.")
    return replace(graph.noting(*notes), nodes=graph.nodes.assign(**columns))


def with_positions(graph: Graph, positions: Floats, origin: str) -> Graph:
    """Programs write the same place for every node that has none, and that is no layout."""
    if not np.isfinite(positions).all() or pd.DataFrame(positions).duplicated().mean() > 0.5:
        return graph
    return replace(graph.noting(f"Read {origin} as positions."), positions=positions.astype(float))


class _NodeColumns:
    """Each step gives one role, and takes the columns that it uses out of `free`."""

    def __init__(self, draft: Draft, roles: Roles) -> None:
        self.draft, self.roles, self.free = draft, roles, list(draft.cells)
        # A graph that was read before has notes on its roles, which are about to be written anew.
        notes = tuple(note for note in draft.graph.notes if not _NOTE_ON_ROLES.match(note))
        self.graph = replace(draft.graph, notes=notes)

    def take_vectors(self) -> None:
        title = column_named(self.free, VECTOR_NAMES)
        if title and (matrix := matrix_of_cells(self.draft.cells[title])) is not None:
            self.graph = with_features(self.graph, matrix, repr(title))
            self._take(title)

    def take_types(self) -> None:
        """A column replaces one of the same title that the graph came with, and its role."""
        graph, cells = self.graph, self.draft.cells
        notes: list[str] = []
        columns = typed_table(cells[self.free], notes)
        if self.roles.like:
            columns = _with_known_words(columns, cells, self.roles.like)
        kept = graph.nodes.drop(columns=self.free, errors="ignore")
        self.graph = replace(
            graph.noting(*notes),
            nodes=pd.concat([kept, columns], axis=1),
            feature_columns=tuple(each for each in graph.feature_columns if each in kept),
            target=graph.target if graph.target in kept else "",
            splits=tuple(each for each in graph.splits if each in kept),
        )

    def take_positions(self) -> None:
        nodes = self.graph.nodes
        for names in _AXES:
            x, y = (column_named(self._unasked(), [name]) for name in names)
            if x and y and all(nodes[a].dtype == float and nodes[a].notna().all() for a in (x, y)):
                places = nodes[[x, y]].to_numpy()
                self.graph = with_positions(self.graph, places, f"{x!r} and {y!r}")
                self._take(x, y)
                return

    def take_split(self) -> None:
        if self.roles.split:
            title = self._chosen(self.roles.split)
            self.graph = replace(self.graph, splits=())
            if title:
                self._set_split(title, read_split(self.graph.nodes[title]), [title])
        elif self.graph.splits and not self.draft.from_table:
            return  # The graph's own masks come before its other columns.
        elif split := find_split(self.graph.nodes[self._unasked()]):
            self._set_split(split.title, split.parts, split.columns)

    def take_target(self) -> None:
        before = self.graph
        if self.roles.label:
            target, numeric_target = self._chosen_target()
            # The column that was the class becomes an ordinary one.
            if before.target and before.target != target and before.target not in before.splits:
                self.free.append(before.target)
        else:
            target, numeric_target = self._guessed_target()
        self._take(target, numeric_target)
        self.graph = replace(before, target=target, numeric_target=numeric_target)

        asked = None
        if self.roles.target:
            asked = column_named(list(before.nodes), [key(self.roles.target)])
        for title in filter(None, dict.fromkeys([target, asked])):
            self._read_classes(title)
        if target:
            self.graph = self.graph.noting(f"Read {target!r} as the class.")
        if numeric_target and numeric_target != before.numeric_target:
            self.graph = self.graph.noting(f"Read {numeric_target!r} as a number to predict.")

    def take_features(self) -> None:
        graph, owner = self.graph, self.draft.owner
        if self.roles.features:
            titles = [self._chosen(title) for title in parted(self.roles.features)]
            kinds: dict[str, Kind | None] = {t: kind_by_looks(graph.nodes[t]) for t in titles if t}
        else:
            kinds = {title: kind_of(graph, title) for title in graph.feature_columns}
            kinds |= {
                title: guessed_kind(graph.nodes[title]) for title in self._possible_features()
            }
        kinds |= chosen_kinds(owner, list(graph.nodes), self.roles.kinds)
        possible = set(possible_features(graph))
        features = {title: kind for title, kind in kinds.items() if kind and title in possible}
        self.graph = with_feature_columns(graph, features, owner)
        if unused := [title for title in self.free if title not in features]:
            self.graph = self.graph.noting(f"Node columns not used as features: {listed(unused)}.")

    def _set_split(self, title: str, parts: pd.Series, read: list[str]) -> None:
        graph = self.graph.noting(
            f"Read {listed([title] if title in read else read)} as the split."
        )
        self.graph = replace(
            graph,
            nodes=graph.nodes.assign(**{title: parts}),
            splits=(title,),
            target="" if graph.target == title else graph.target,
        )
        self._take(title, *read)

    def _chosen_target(self) -> tuple[str, str]:
        """Return the column of classes, or else the column of numbers to predict, or neither."""
        if not (title := self._chosen(self.roles.label)):
            return "", ""
        column = self.graph.nodes[title]
        self.graph = replace(self.graph, splits=tuple(s for s in self.graph.splits if s != title))
        if title == self.graph.target or _is_few_and_whole(column):
            return title, ""
        if column.dtype != float or column.isna().all():
            raise UserError(
                f"{self.draft.owner} has {column.nunique():,} different values in {title!r}; "
                f"choose a class column with 1 to {MAX_CLASSES}."
            )
        return "", title

    def _guessed_target(self) -> tuple[str, str]:
        """A node table's class comes before that of the graph's own file."""
        nodes, from_table = self.graph.nodes, self.draft.from_table
        tables = _guess_target(nodes[[title for title in self.free if title in from_table]])
        files = _guess_target(nodes[[title for title in self.free if title not in from_table]])
        self._take(*files)
        return (
            tables[0] or files[0] or self.graph.target,
            tables[1] or files[1] or self.graph.numeric_target,
        )

    def _read_classes(self, title: str) -> None:
        nodes, cells, missing = self.graph.nodes, self.draft.cells, self.roles.missing
        if title in self.graph.splits or not (title in cells or missing):
            return
        notes: list[str] = []
        column = as_classes(self.draft.as_text(title), missing, self.draft.owner, notes)
        self.graph = replace(self.graph.noting(*notes), nodes=nodes.assign(**{title: column}))

    def _possible_features(self) -> list[str]:
        unfit = {*NAME_COLUMNS, *_DRAWING_COLUMNS, *_SERIAL_COLUMNS, "label"}
        if set("rgb") <= set(map(key, self.free)):
            unfit |= set("rgb")
        return [title for title in self.free if key(title) not in unfit]

    def _unasked(self) -> list[str]:
        """The free columns that the user has not named for a role, and so are open to guesses."""
        roles = self.roles
        asked = (roles.label, roles.split, *parted(roles.target), *parted(roles.features))
        asked += tuple(roles.kinds_by_title)
        return [title for title in self.free if key(title) not in {key(each) for each in asked}]

    def _chosen(self, choice: str) -> str:
        return chosen_or_none(self.draft.owner, list(self.graph.nodes), choice, "node column")

    def _take(self, *titles: str) -> None:
        self.free = [title for title in self.free if title not in titles]


def _with_known_words(columns: pd.DataFrame, cells: pd.DataFrame, like: Graph) -> pd.DataFrame:
    """By itself, a column of nothing but NA or 1.50 would not pass for the category that it is."""
    known = {key(name): like.nodes[name] for name in like.feature_columns}
    restored = {}
    for title in columns:
        before = known.get(key(title))
        if before is not None and not pd.api.types.is_numeric_dtype(before):
            words = as_kind(columns[title], Kind.CATEGORY)
            restored[title] = words.mask(cells[title].isin(before.dropna().unique()), cells[title])
    return columns.assign(**restored)


def _is_few_and_whole(column: pd.Series) -> bool:
    return not is_quantity(column) and 0 < column.nunique() <= MAX_CLASSES


def _guess_target(columns: pd.DataFrame) -> tuple[str, str]:
    """Return the column of classes, or else the column of numbers to predict, or neither."""
    named = [c for c, kind in columns.dtypes.items() if key(c) in CLASS_COLUMNS or kind.kind != "f"]
    possible = [column for column in named if _could_be_classes(columns[column], column)]
    if target := column_named(possible, CLASS_COLUMNS):
        return target, ""
    amounts = [column for column in named if is_quantity(columns[column])]
    has_x = column_named(list(columns), ["x"]) is not None
    if numeric_target := column_named(amounts, ["target"] if has_x else ["target", "y"]):
        return "", numeric_target
    textual = [column for column in possible if columns[column].dtype != float]
    return textual[0] if len(textual) == 1 else "", ""


def _could_be_classes(column: pd.Series, name: str) -> bool:
    # Values that hardly any two nodes share are names. A few lone labels are still classes.
    distinct = column.nunique()
    is_names = distinct == len(column) > 2 or distinct > max(20, 0.8 * column.count())
    is_names &= key(name) != "class"
    return _is_few_and_whole(column) and not is_names and key(name) not in _DRAWING_COLUMNS

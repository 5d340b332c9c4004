"""The limits on size, checked on what a file declares or lists before anything is built."""

import re
from itertools import islice

from gcnviz.graphs.conventions import MAX_EDGES, MAX_NODES
from gcnviz.sources.files.file import File

MAX_CELLS = 100_000_000
MAX_COLUMNS = 16_384  # As in Excel.
# Room for comments, titles and empty rows.
_SPARE_LINES = 1000


def check_declared(file: File, nodes: int, edges: int = 0) -> None:
    for count, limit, noun in ((nodes, MAX_NODES, "nodes"), (edges, MAX_EDGES, "edges")):
        if count > limit:
            raise file.error(
                f"has {count:,} {noun}, past the limit of {limit:,}; use a smaller graph"
            )


def check_listed(file: File, node: str, edge: str) -> None:
    """Count the matches of the patterns with which a node and an edge begin."""
    for pattern, limit, noun in ((node, MAX_NODES, "nodes"), (edge, MAX_EDGES, "edges")):
        if len(file.text) > limit and any(islice(re.finditer(pattern, file.text), limit, None)):
            raise file.error(f"lists {noun} past the limit of {limit:,}; use a smaller graph")


def check_lines(file: File, most: int = MAX_EDGES) -> int:
    """Return about how many lines the file has, without decoding it."""
    lines = max(file.content.count(b"\n"), file.content.count(b"\r"))
    if lines > most + _SPARE_LINES:
        raise file.error(f"has {lines:,} lines, past the limit of {most:,}; use a smaller graph")
    return lines + 1


def check_cells(file: File, rows: int, columns: int, filled: int) -> None:
    """A blank cell takes memory too, so one long row must not widen a million short ones."""
    size = f"{rows:,} rows of {columns:,} cells"
    if columns > MAX_COLUMNS:
        raise file.error(
            f"has {columns:,} columns, past the limit of {MAX_COLUMNS:,}; put each edge on a line "
            "of its own, and many features in a .npy file"
        )
    if rows * columns > MAX_CELLS:
        raise file.error(f"has {size}, past the limit of {MAX_CELLS:,} cells; use fewer")
    if rows * columns > max(MAX_CELLS // 20, 50 * filled):
        raise file.error(f"would be {size}, nearly all blank; remove the stray columns")

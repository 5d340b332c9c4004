"""Matrix Market, parsed by SciPy. Nodes are named by their numbers in the file, from 1."""

import io
import re

import numpy as np

from gcnviz.graphs.conventions import MAX_EDGES, build_graph, node_table
from gcnviz.graphs.graph import Graph
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.arrays.matrices import (
    check_entries,
    check_finite,
    check_square,
    graph_of_matrix,
)
from gcnviz.sources.files.limits import check_declared, check_lines
from gcnviz.sources.files.question import Question

_HEAD = re.compile(
    r"(?:[ \t]*+(?:%.*)?\n)*+[ \t]*(\d{1,18})[ \t]+(\d{1,18})[ \t]*(\d{0,18})[ \t]*\n"
)
_COMMENT = re.compile(r"^[ \t]*%.*", re.MULTILINE)


def lacks_size(file: File) -> bool:
    """Repositories also put the banner and the suffix on a plain list of pairs."""
    head = _HEAD.match(file.opening.replace("\r", "\n"))
    return bool(head and not head[3] and "array" not in head[0][:80].lower())


def read_matrix_market(file: File) -> Graph:
    from scipy.io import mmread

    lines = check_lines(file, 2 * MAX_EDGES)
    text = file.unix_text() + "\n"
    if not (head := _HEAD.match(text)):
        doubt = f"{file.name} lacks the line with the matrix's size"
        raise Question(doubt, "format", {"edges": "it is a plain list of edges"})
    count, body = check_square(file, (int(head[1]), int(head[2]))), text[head.end() :]
    banner = text.lstrip().partition("\n")[0].lower()
    symmetry = next((k for k in ("skew-symmetric", "symmetric") if k in banner), "general")
    if "complex" in banner:
        raise file.error("is not a matrix of real numbers; give the weights of the edges")
    declared = int(head[3]) if head[3] else count * (count - 1) // 2
    if symmetry != "general" and head[3]:
        check_declared(file, count, declared - count)
    check_entries(file, count, declared)
    if declared > lines:
        raise file.error(f"is cut short of the {declared:,} entries it declares; get it again")

    # Repositories bend the banner, so SciPy gets one that agrees with the rows. As "general", a
    # symmetric file that lists both triangles does not have its weights doubled.
    body = re.sub(r"(?<!\S)\+", "", body)  # SciPy refuses +1.5.
    body = _COMMENT.sub("", body) if "%" in body else body
    width = len(body.lstrip()[:200].partition("\n")[0].split())
    is_pattern = width == 2
    layout = f"coordinate {'pattern' if is_pattern else 'real'} general"
    comments = "%\n" * (head[0].count("\n") - 2)
    plain = (
        f"%%MatrixMarket matrix {layout if head[3] else f'array real {symmetry}'}\n"
        f"{comments}{count} {count} {head[3]}\n{body}"
    )
    # SciPy would stop at such a character and take the digits before it as the number.
    if odd := re.search(r"(?i)[^-+.\de \t\ninfa]|[^\x00-\x7f]", body):
        line = head[0].count("\n") + body.count("\n", 0, odd.start()) + 1
        raise file.error(f"has {odd[0]!r} among its numbers; write them as in 1 2 0.5", line)
    with file.parsed_as("Matrix Market"):
        matrix = mmread(io.BytesIO(plain.encode()), spmatrix=False)

    names = range(1, count + 1)
    if not head[3]:
        return graph_of_matrix(file, matrix, names)
    check_finite(file, matrix)
    is_directed = symmetry == "general" and bool((matrix.tocsr() != matrix.T.tocsr()).nnz)
    # Of an entry that is written on both sides of the diagonal, the lower one is kept.
    row, column = (each.astype(np.int64) for each in matrix.coords)
    kept = is_directed | (row >= column) | ~np.isin(column * count + row, row * count + column)
    return build_graph(
        node_table(names),
        np.c_[matrix.row, matrix.col][kept],
        None if is_pattern else matrix.data[kept],
        directed=is_directed,
        notes=["Left out the numbers after the third on each row."] if width > 3 else [],
    )

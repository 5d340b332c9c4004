"""The rows of a file that should list edges, in the ways that programs and people write them."""

import re
from dataclasses import replace

from gcnviz.sources.files.file import File
from gcnviz.sources.files.limits import check_lines
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import Roles
from gcnviz.sources.files.roles.end_titles import named_ends, numbered_ends
from gcnviz.sources.files.tables.cells import flattened, key
from gcnviz.sources.files.tables.numbers import is_numeric
from gcnviz.sources.files.tables.rows import Rows, read_rows

# networkx ends each row with the edge's data: 0 1 {'weight': 4}
_NETWORKX_DATA = re.compile(r"^([^{\n]*[ ,\t])\{('.*|)\}(?=\r?$)", re.MULTILINE)
_NETWORKX_WEIGHT = re.compile(r"'weight': (?:np\.\w+\()?([^,)]+)")
# By default it puts a space between the ends, even if they are "Ann Lee" or (0, 1).
_SPACED_NAMES = re.compile(
    r"^(?:(?:[^\s,;|\"#{]++ ){3,}+\{(?:'.*)?\}"
    r"|\([^(),\n]++, [^()\n]++\) \([^()\n]++\)(?: \{.*\})?)\r?$",
    re.MULTILINE,
)
# Python prints a list of edges as [(0, 1), (1, 2)].
_PAIR = r"[(\[]([^()\[\],\n]++,[^()\[\]\n]++)[)\]]"
_PRINTED_PAIRS = re.compile(rf"\s*+\[??(?:[\s,]*+{_PAIR})++[\s,\]]*+")
_SENTENCE = r"(?:.* )?[a-z]{2,}[.!?:]|(?:\S+ ){4}.*"


def read_edge_rows(file: File, roles: Roles) -> Rows:
    def is_header(row: list[str]) -> bool:
        row = row[:200]
        asked = {key(name) for name in (roles.start, roles.end) if not name.isdigit()} - {""}
        numbered = numbered_ends(row)
        # node1,node2 is a header, unless it is the first edge among nodes with such names.
        kin = numbered and re.findall(rf"\b{re.escape(numbered[0][:-1])}[\dab]+\b", file.opening)
        is_numbered = kin is not None and len(kin) <= 2
        is_pandas = row[:3] == ["", "0", "1"]
        return bool(named_ends(row) or is_numbered or is_pandas or asked & set(map(key, row)))

    if unclear := _SPACED_NAMES.search(file.opening):
        cause = "has spaces both in its names and between them; write it with delimiter='\\t'"
        raise file.error(cause, file.opening.count("\n", 0, unclear.start()) + 1)
    if _PRINTED_PAIRS.match(file.opening) and _PRINTED_PAIRS.fullmatch(file.text):
        pairs = (re.sub(r"(^|,) ?'|'(?=,|$)", r"\1", each) for each in re.findall(_PAIR, file.text))
        return read_rows(File.of_text(file.name, "\n".join(pairs)), is_header)
    if not _NETWORKX_DATA.search(file.opening):
        return read_rows(file, is_header)

    check_lines(file)
    plain = _NETWORKX_DATA.sub(lambda data: data[1] + _networkx_weight(data[2]), file.text)
    rows = read_rows(File.of_text(file.name, plain), is_header)
    notes = (*rows.notes, "Of the edge data in braces, only 'weight' is read.")
    return replace(rows, notes=notes, known_titles=("source", "target", "weight"))


def check_is_edge_list(rows: Rows) -> None:
    """Any text falls into rows and cells, so a letter has to be told from a list of edges."""
    cells = rows.cells.iloc[:1000, :40]
    widths = (cells != "").sum(axis=1)
    if rows.separator == " " and widths.max() > 2:
        words = flattened(cells.iloc[:, max(widths.min(), 2) :])
        is_ragged = widths.nunique() > 2 or (widths.nunique() == 2 and not is_numeric(words))
        is_wordy = widths.min() > 3 and not is_numeric(flattened(cells.iloc[:, 3:]))
        if is_ragged or (is_wordy and len(cells) < 3):
            raise _not_edges(rows)
    if not rows.is_titled:
        names = flattened(cells.iloc[:, :2])
        if names[names != ""].is_unique and names.str.fullmatch(_SENTENCE).any():
            raise _not_edges(rows)


def _networkx_weight(data: str) -> str:
    """networkx takes an edge without a weight to weigh 1."""
    found = _NETWORKX_WEIGHT.search(data)
    return found[1] if found else "1"


def _not_edges(rows: Rows) -> Question:
    return Question(
        f"{rows.file.name} looks more like running text than like a table of edges",
        "format",
        {"edges": "each line starts with an edge", "adjacency-list": "a node and its neighbours"},
    )

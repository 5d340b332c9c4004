"""GML, parsed by networkx."""

import re
from dataclasses import replace
from functools import cache

from gcnviz.sources.files.file import EXPORT_AGAIN, File
from gcnviz.sources.files.formats.records import Records, records_of_networkx
from gcnviz.sources.files.limits import check_listed

START = r"(?im)^[ \t]*graph\s*\["
# These programs have y pointing down.
_DRAWN_ON_SCREEN = r'(?i)\bcreator\s+"[^"]*(?:yfiles|yed|cytoscape)'
_STRING = r'"[^"]*"'


def read_gml(file: File) -> Records:
    import networkx as nx

    check_listed(file, r"node\s*\[", r"edge\s*\[")
    parts = re.split(rf"({_STRING}|#.*|[-+\w.]+)", file.unix_text())
    parts[1::2] = map(cache(_mended), parts[1::2])
    text = "".join(parts)
    is_directed = re.search(r"\bdirected\s+1\b", re.sub(_STRING, "", text)) is not None
    # Otherwise networkx refuses a repeated edge, and forgets which way each one was listed.
    head = rf"\A(?:{_STRING}|[^\"\[])*?\bgraph\s*\["
    text = re.sub(head, r"\g<0> multigraph 1 directed 1 ", text)
    with file.parsed_as("GML"):
        try:
            graph = nx.parse_gml(text, label="id")
        except nx.NetworkXError as error:
            if not (found := re.fullmatch(r"(?s)(.*) at \((\d+), \d+\)", str(error))):
                raise
            cause = f"is not valid GML ({' '.join(found[1].split())[:80]}); {EXPORT_AGAIN}"
            raise file.error(cause, min(int(found[2]), text.count("\n") + 1)) from None
        records = replace(records_of_networkx(file, graph), is_directed=is_directed)
    if records.positions is not None and re.search(_DRAWN_ON_SCREEN, file.opening):
        return replace(records, positions=records.positions * [1, -1])
    return records


def _mended(word: str) -> str:
    """Respell what other programs write and networkx would refuse or misread."""
    if word.isdigit():
        return word
    if word.startswith('"'):
        return word.replace("\n", " ") + "\n" * word.count("\n")
    if word.startswith("#"):
        return ""
    if word.lower() in ("graph", "node", "edge", "id", "source", "target", "directed"):
        return word.lower()
    if word.lower().lstrip("+-") in ("nan", "inf"):
        return f'"{word}"'
    if re.match(r"_*[A-Za-z]", word):
        return re.sub(r"[-+.]", "_", word.lstrip("_"))
    # It reads 2e+06, which has no point, as 2.
    return re.sub(r"^([-+]?\d+)(?=[eE][-+]?\d)", r"\1.0", word) if "e" in word.lower() else word

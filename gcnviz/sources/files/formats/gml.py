"""GML, parsed by networkx."""

import re
from dataclasses import replace

from gcnviz.sources.files.file import EXPORT_AGAIN, File
from gcnviz.sources.files.formats.records import Records, records_of_networkx
from gcnviz.sources.files.limits import check_listed

START = r"(?im)^[ \t]*graph\s*\["
_STRING = r'"[^"]*"'


def read_gml(file: File) -> Records:
    import networkx as nx

    check_listed(file, r"node\s*\[", r"edge\s*\[")
    text = re.sub(rf"{_STRING}|#.*|[-+\w.]+", _mended, file.unix_text())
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
        return replace(records_of_networkx(file, graph), is_directed=is_directed)


def _mended(found: re.Match[str]) -> str:
    """Respell what other programs write and networkx would refuse or misread."""
    word = found[0]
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

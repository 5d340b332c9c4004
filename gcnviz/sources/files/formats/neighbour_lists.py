"""Rows of a node and all its neighbours: Cytoscape's SIF, and networkx's adjacency lists."""

from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.records import Edge, Record, Records, records_of
from gcnviz.sources.files.limits import check_declared, check_lines
from gcnviz.sources.files.tables.cells import tidied


def read_sif(file: File) -> Records:
    """The kind of interaction stands between the node and its neighbours."""
    return _read(file, has_interaction=True)


def read_adjacency_list(file: File) -> Records:
    return _read(file, has_interaction=False)


def _read(file: File, *, has_interaction: bool) -> Records:
    check_lines(file)
    # In a file with tabs, a name may have spaces.
    separator = "\t" if "\t" in file.text else None
    nodes: dict[str, Record] = {}
    edges: list[Edge] = []
    for line, text in enumerate(tidied(file.text).splitlines(), start=1):
        words = [name for word in text.split(separator) if (name := word.strip(' "'))]
        if (
            not words
            or text.startswith(("# ", "#\t", "```"))
            or (text[0] == "#" and not has_interaction)
        ):
            continue
        start, *ends = words
        if has_interaction and len(ends) == 1:
            cause = "has two names; SIF has a node, an interaction and then its neighbours"
            raise file.error(cause, line)
        record = {"interaction": ends.pop(0)} if has_interaction and ends else {}
        nodes.update((name, {}) for name in (start, *ends))
        check_declared(file, len(nodes), len(edges) + len(ends))
        edges += [(start, end, record) for end in ends]
    return records_of(file, nodes.items(), edges)

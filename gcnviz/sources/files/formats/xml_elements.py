"""XML as a stream of elements, parsed by defusedxml, so that no file is ever one whole tree."""

import io
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element, TreeBuilder

from gcnviz.sources.files.file import EXPORT_AGAIN, File
from gcnviz.sources.files.limits import check_declared, check_listed

_DEEPEST, _MOST_PARTS = 100, 100_000
_SIZES = {
    "graph": ("parse.nodes", "parse.edges"),
    "nodes": ("count", ""),
    "edges": ("", "count"),
}


def elements(file: File, kind: str, wholes: Collection[str]) -> Iterator[Element]:
    """Yield each element as it ends, with no namespace in its tag.

    Those called one of `wholes` come with their children, which are not yielded by themselves.
    """
    from defusedxml import DefusedXmlException, ElementTree

    check_listed(file, r"<node[\s/>]", r"<edge[\s/>]")
    text = file.text.lstrip()
    expands = file.error(f"defines XML entities, which can expand without limit; {EXPORT_AGAIN}")
    if "<!ATTLIST" in text:
        raise expands
    parser = ElementTree.XMLParser(target=TreeBuilder(), encoding="utf-8")
    stream = io.BytesIO(text.encode(errors="replace"))
    path: list[Element] = []
    within = parts = 0
    try:
        for event, element in ElementTree.iterparse(stream, ("start", "end"), parser):
            if event == "start":
                element.tag = element.tag.rpartition("}")[2].lower()
                _check_start(file, kind, element, len(path))
                path.append(element)
                if element.tag in wholes:
                    within += 1
                continue
            path.pop()
            if element.tag in wholes:
                within -= 1
            elif within:
                if (parts := parts + 1) > _MOST_PARTS:
                    raise file.error(f"has a node or an edge with too many parts; {EXPORT_AGAIN}")
                continue
            yield element
            parts = 0
            if path:
                path[-1].remove(element)
    except DefusedXmlException:
        raise expands from None
    except ElementTree.ParseError as error:
        line = error.position[0] + file.text.count("\n", 0, len(file.text) - len(text))
        cause = str(error).partition(":")[0]
        raise file.error(f"is not valid XML ({cause}); {EXPORT_AGAIN}", line) from None


def required(file: File, element: Element, name: str) -> str:
    if (value := element.get(name)) is None:
        raise file.error(f"has a <{element.tag}> without its {name}; add it")
    return value


def _check_start(file: File, kind: str, element: Element, depth: int) -> None:
    if not depth and element.tag != kind.lower():
        raise file.error(
            f"is not valid {kind} (it starts with <{element.tag[:40]}>); give a graph file"
        )
    if depth > _DEEPEST:
        raise file.error(f"is nested too deeply to be {kind}; {EXPORT_AGAIN}")
    if element.tag in _SIZES:
        sizes = (element.get(name, "")[:18] for name in _SIZES[element.tag])
        check_declared(file, *(int(size) if size.isdecimal() else 0 for size in sizes))

"""The pages, in the order of the story, and where the links of earlier releases lead today."""

from collections.abc import Mapping

from gcnviz.sources.catalogue.planetoid import TOPICS

PAGES = ("graph", "spectrum", "filters", "train", "layers", "pooling", "compare", "lessons")
OF_A_LESSON = ("lesson", "step", "answer", "lang", "projector")
"""The parameters of a link that say where in the lessons it is, and how it is presented."""

_WHY, _DEPTH = {"View": "Why this answer?"}, {"View": "Depth"}
_MERGED_VIEWS: dict[tuple[str, str], tuple[str, dict[str, str]]] = {
    ("spectrum", "gallery"): ("spectrum", {}),
    ("layers", "nearest"): ("layers", {"Nearest": "yes"}),
    ("layers", "influence"): ("layers", _WHY),
    ("layers", "what if"): ("layers", _WHY),
    ("layers", "smoothing"): ("layers", _DEPTH),
    ("layers", "frequencies"): ("layers", _DEPTH),
    ("layers", "mistakes"): ("train", {"Study the mistakes": "True"}),
    ("pooling", "inside diffpool"): ("pooling", {"View": "Inside a pooling"}),
    ("pooling", "over seeds"): ("compare", {"Comparison": "Pooling race", "Seeds": "5"}),
}
"""For a page and a view of version 1, the page that has its content, and the controls for it."""


def migrated(page: str, link: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """Return the page and the query that show what a link of any release showed."""
    query, graph = dict(link), link.get("graph", "").lower()
    if merged := _MERGED_VIEWS.get((page, query.get("View", "").strip().casefold())):
        page, controls = merged
        del query["View"]
        query = controls | query
    # Every racer now has a dense layer.
    if "Poolings" in query:
        query["Poolings"] = query["Poolings"].replace("sum + dense", "sum")
    # A path had a Laplacian of its own. Today's links to one always name theirs.
    if page == "spectrum" and graph == "path":
        query.setdefault("Laplacian", "combinatorial")
    named = {f"topic {k}": name for k, name in enumerate(TOPICS.get(graph, ()))}
    if name := named.get(query.get("Class", "").strip().casefold()):
        query["Class"] = name
    return page, query

"""A run as a page that replays it, and a graph as a pyvis page."""

import posixpath
import re
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader

from gcnviz.figures import palette
from gcnviz.figures.scene import Drawing
from gcnviz.graphs.columns import Classes
from gcnviz.graphs.graph import Graph
from gcnviz.training.run import Run
from gcnviz.ui.components.mount import styles
from gcnviz.ui.components.routes import STATIC, vis_network_folder
from gcnviz.ui.components.run_feed import Draw
from gcnviz.ui.components.wire import pack

MOST_NODES, MOST_EDGES = 5000, 20_000
"""pyvis searches all nodes for each one that it adds, and vis-network draws slowly past this."""
_HERE, _MOST_FRAMES, _MOST_BYTES = Path(__file__).parent, 120, 20 * 2**20


def replay_page(title: str, runs: Sequence[Run], draw: Draw) -> bytes:
    """Evenly spaced epochs, as many as fit, and the reported one, drawn by the app's own stage."""
    kept = [each.epoch for each in runs[0].snapshots]
    first = draw(runs, 0)
    sides = [first, first.beside] if first.beside else [first]
    known = [panel.drawing.key for side in sides for panel in side.panels]
    count = min(len(kept), _MOST_FRAMES, max(_MOST_BYTES // len(pack(first, known)), 2))
    spaced = (kept[k] for k in np.linspace(0, len(kept) - 1, count).round().astype(int))
    epochs = sorted({*spaced, *(run.chosen_epoch for run in runs)})
    frames = [pack(first), *(pack(draw(runs, epoch), known) for epoch in epochs[1:])]
    template = Environment(loader=FileSystemLoader(_HERE), autoescape=True).get_template(
        "replay.html"
    )
    return template.render(
        title=title,
        note=f"{len(epochs):,} frames of epochs 0 to {epochs[-1]:,}, saved by gcnviz",
        styles=styles("stage"),
        frames=[b64encode(frame).decode() for frame in frames],
        modules=_import_map(),
    ).encode()


def pyvis_page(title: str, graph: Graph, classes: Classes) -> bytes:
    """pyvis's own template loads styles from another host, so it fills in ours."""
    from pyvis.network import Network  # It imports IPython, which takes a second.

    # In an undirected network, pyvis would search all edges for each new one.
    network, drawing = Network(heading=title, directed=True), Drawing.of(graph)
    colours = palette.class_colours(len(classes.names))
    for node, (x, y) in enumerate((drawing.points * 80 / max(drawing.spacing, 0.01)).tolist()):
        name, code = graph.names[node], classes.codes[node]
        colour = colours[code] if code >= 0 else palette.MUTED
        network.add_node(node, name, color=colour, x=x, y=-y, size=16)
    widths = np.full(graph.edge_count, 1 / 8) if drawing.widths is None else drawing.widths
    for (one, other), width in zip(graph.pairs.tolist(), widths.tolist(), strict=True):
        look = {"dashes": [2, 6], "color": drawing.negative_colour} if width < 0 else {}
        network.add_edge(one, other, width=0.5 + 4 * abs(width), arrows="", **look)
    network.set_template_dir(str(_HERE), "graph.html")
    network.templateEnv.globals.update(
        library=_address((vis_network_folder() / "vis-network.min.js").read_bytes()),
        classes=list(zip(classes.names, colours, strict=True)),
        negative_colour=drawing.negative_colour,
    )
    return str(network.generate_html()).encode()


def _import_map() -> dict[str, str]:
    """Every script as a data address, under its path in `static/`."""
    names = sorted(path.relative_to(STATIC).as_posix() for path in STATIC.rglob("*.js"))
    return {name: _address(_with_imports_by_name(name).encode()) for name in names}


def _with_imports_by_name(name: str) -> str:
    """A module in a data address has no folder, so "../dom.js" has to become "dom.js"."""

    def by_name(relative: re.Match[str]) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(name), relative[0]))

    return re.sub(r'(?<=from ")\.[^"]+', by_name, (STATIC / name).read_text("utf-8"))


def _address(script: bytes) -> str:
    return f"data:text/javascript;charset=utf-8;base64,{b64encode(script).decode()}"

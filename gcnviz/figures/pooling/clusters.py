"""A clustering of one graph: on the graph, gathered into a coarse graph, and as its matrices."""

from dataclasses import replace

import numpy as np

from gcnviz.analysis.layers.hierarchy import Clustering
from gcnviz.figures import palette
from gcnviz.figures.scene import Bubbles, ByClass, Drawing, Heatmap, Panel
from gcnviz.graphs.graph import Floats
from gcnviz.graphs.layout import pushed_apart

_MOST_ROWS = 300


def cluster_colours(count: int) -> list[str]:
    """Past the first two of the palette, so as not to be taken for the classes of most sets."""
    return palette.class_colours(count + 2)[2:]


def on_the_graph(title: str, drawing: Drawing, membership: Floats) -> Panel:
    count, codes = membership.shape[1], membership.argmax(axis=1)
    names = tuple(f"cluster {k + 1}" for k in range(count))
    paint = ByClass(title, codes, names, cluster_colours(count), membership.max(axis=1))
    note = f"{len(np.unique(codes))} of {count} hold nodes"
    return Panel(title, drawing, paint, note, shows_groups=True)


def gathered(title: str, drawing: Drawing, clustering: Clustering) -> Panel:
    """Each cluster is a disc with its nodes inside. A node that is unsure hangs between discs."""
    places = drawing.points
    # Sharpened, or a cluster with a little of every node would sit in the middle of the picture.
    pull = clustering.membership.astype(float) ** 6 + 1e-30
    pull /= pull.sum(axis=1, keepdims=True)
    shares, means = pull.mean(axis=0), (pull / pull.sum(axis=0)).T @ places

    low, high = places.min(axis=0), places.max(axis=0)
    half = np.maximum((high - low) / 2, 0.7 * (np.max(high - low) / 2 or 1))
    corners = (low + high) / 2 + np.array([-half, half])
    radii = 0.66 * np.sqrt(half.prod() * shares)
    centres = _apart(means, radii, corners)

    offsets = places - pull @ means
    reach = np.sqrt((pull / pull.sum(axis=0)).T @ (offsets**2).sum(axis=1))
    inside = offsets / (pull @ (1.7 * reach) + 1e-9)[:, None]
    inside /= np.maximum(np.linalg.norm(inside, axis=1, keepdims=True) / 0.85, 1)
    points = pull @ centres + inside * (pull @ radii)[:, None]

    is_shown = shares > 0.3 / len(places)
    links = np.where(np.outer(is_shown, is_shown), np.triu(clustering.adjacency, 1), 0)
    pairs = np.argwhere(links > 0.04 * links.max())
    widths = links[tuple(pairs.T)] / (links.max() or 1)
    bubbles = Bubbles(centres, np.where(is_shown, radii, 0), pairs, widths, corners)
    panel = on_the_graph(title, drawing, clustering.membership)
    return replace(panel, points=points, bubbles=bubbles, show_edges=False)


def matrices(clustering: Clustering, panel: int, is_first: bool) -> tuple[Heatmap, Heatmap]:
    """C, with nodes sorted by cluster, and A′. Their columns light the clusters of `panel`."""
    rows, colours = clustering.assignment, cluster_colours(clustering.assignment.shape[1])
    below = "cluster below"
    if is_first:
        step = len(rows) // _MOST_ROWS + 1
        rows = rows[np.argsort(rows.argmax(axis=1), kind="stable")][::step]
        below = "node, sorted" if step == 1 else f"1 node in {step}, sorted"
    assignment = Heatmap.of("C", rows, ("cluster", below))
    adjacency = Heatmap.of("A′", clustering.adjacency, ("cluster", "cluster"))
    return (
        replace(
            assignment,
            row_colours=[] if is_first else cluster_colours(len(rows)),
            column_colours=colours,
            lights=panel,
        ),
        replace(adjacency, row_colours=colours, column_colours=colours, lights=panel),
    )


def _apart(centres: Floats, radii: Floats, corners: Floats) -> Floats:
    """Push discs off one another, within the frame."""
    count = len(centres)
    plane = centres @ [1, 1j] + 0.02 * radii.max() * np.exp(2j * np.pi * np.arange(count) / count)
    room = 1.3 * (radii[:, None] + radii) * (1 - np.eye(count))
    for _ in range(40):
        plane = pushed_apart(plane, room)
        centres = np.c_[plane.real, plane.imag].clip(
            corners[0] + radii[:, None], corners[1] - radii[:, None]
        )
        plane = centres @ [1, 1j]
    return centres

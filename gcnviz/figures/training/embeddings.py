"""An embedding as a picture, and the words that say how far to trust it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gcnviz.analysis.embeddings.projection import MOST_MAPPED, Projection
from gcnviz.figures.scene import ByClass, ByValue, Drawing, Panel, Scene

_MOST_EDGES, _FEWEST_TO_PIN = 400, 1000
_NO_AXES = ("", "")
"""A projection may be turned any way, so numbers along its sides would say nothing."""


def embedding_panel(
    title: str,
    drawing: Drawing,
    paint: ByClass | ByValue,
    projection: Projection,
    units: Sequence[str],
    *,
    has_room: bool = False,
) -> Panel:
    """An embedding with these `units`, in the plane of its projection.

    A picture that `has_room` says more about it.
    """
    points, kept = projection.points, f"keeps {projection.kept:.0%} of neighbours"
    axes = _NO_AXES
    if projection.way == "map":
        note = f"map of {len(units):,}-D, {kept}"
    elif projection.way == "PCA":
        note = f"PCA of {len(units):,}-D, {kept}"
        if has_room:
            note += f" and {projection.explained:.0%} of variance"
    else:
        note, axes = f"{len(units)}-D, as it is", (units[0], units[1] if len(units) > 1 else "")
    if projection.way != "map" and len(points) > _FEWEST_TO_PIN:
        # One hub far out would otherwise squeeze all the rest into a corner.
        centre, reach = np.nanmean(points, axis=0), 4 * np.nanstd(points, axis=0)
        points, note = points.clip(centre - reach, centre + reach), f"{note}; outliers at the edge"
    has_few_edges = len(drawing.edges) <= _MOST_EDGES
    return Panel(title, drawing, paint, note, points, axes, show_edges=has_few_edges)


def with_projections(scene: Scene, projections: Sequence[Projection]) -> Scene:
    """Tell the stage which ways its embeddings are drawn, and say what a map cannot show."""
    maps, said = [each for each in projections if each.way == "map"], [scene.footnote]
    if maps:
        said.append("In a map, the gaps between groups mean little.")
        drawn, count = np.isfinite(maps[0].points[:, 0]).sum(), len(maps[0].points)
        if drawn < count:
            said.append(f"It shows a sample, {drawn:,} of {count:,}.")
    if any(each.way == "PCA" and len(each.points) > MOST_MAPPED for each in projections):
        said.append(f"PCA's neighbours are counted within a sample of {MOST_MAPPED:,}.")
    if earlier := [each.earlier_epoch for each in maps if each.earlier_epoch is not None]:
        said.append(f"The server is busy, so it is of epoch {min(earlier):,} until you pause.")
    return replace(
        scene,
        footnote=" ".join(filter(None, said)),
        ways=sorted({each.way for each in projections if each.way}),
        is_settling=any(each.is_settling for each in projections),
    )

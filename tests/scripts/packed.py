"""Writes a packed frame for `wire.test.js` to unpack."""

import sys

import numpy as np

from gcnviz.figures.scene import ByValue, Drawing, Panel, Scene
from gcnviz.ui.components.messages import Frame
from gcnviz.ui.components.wire import pack

if __name__ == "__main__":
    path = Drawing(
        "path",
        names=["a", "λ", "c"],
        points=np.array([[0, 0], [0.5, -1], [1, 0]]),
        edges=np.array([[0, 1], [1, 2]]),
        pictures=np.array([[0], [128], [255]], dtype=np.uint8),
    )
    known = Drawing("known", ["d", "e", "f"], np.zeros((3, 2)), np.zeros((0, 2), dtype=int))
    paint = ByValue("x", np.array([-0.25, np.nan, 1e300]), limit=1)
    panels = tuple(Panel("x", each, paint, axes=("u", "v")) for each in (path, path, known))
    sys.stdout.buffer.write(pack(Frame(Scene(panels, epoch=7)), known_drawings=["known"]))

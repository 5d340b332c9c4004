"""The colours, chosen to read on both a light and a dark page."""

from itertools import cycle, islice

import numpy as np

# The first seven are Okabe and Ito's palette for colour-blind readers.
_CLASSES = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#E0D030"),
    *("#7B52C7", "#8C6D31", "#A8325E", "#7FCDBB", "#99AA22"),
)
NEGATIVE, POSITIVE = "#2C7BD0", "#DC4B33"
ACCENT, SECOND, THIRD = "#2C7BD0", "#E69F00", "#009E73"
SIDES = ("#7B52C7", "#99AA22")
AMOUNT = "#9A3FD1"
MUTED, UNSEEN = "#8A919E", "#D5D9E0"
PALE, FAINT = "rgba(138, 145, 158, 0.3)", "rgba(138, 145, 158, 0.13)"
DIVERGING = ((0, NEGATIVE), (0.5, FAINT), (1, POSITIVE))


def class_colours(count: int) -> list[str]:
    """Class k has the same colour in every view. Past twelve classes the colours repeat."""
    return list(islice(cycle(_CLASSES), count))


def ramp(count: int) -> list[str]:
    """Colours for things in order, such as layers or hops, from warm to cool."""
    stops = np.array([(230, 159, 0), (213, 74, 90), (123, 82, 199), (44, 150, 208)])
    places = np.linspace(0, len(stops) - 1, count)
    channels = [np.interp(places, range(len(stops)), each).round().astype(int) for each in stops.T]
    return ["#{:02X}{:02X}{:02X}".format(*colour) for colour in zip(*channels, strict=True)]

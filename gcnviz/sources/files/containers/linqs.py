"""The NAME.content file of a LINQS data set: a node's name, its features and its class.

NAME.cites beside it is an ordinary edge list.
"""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from gcnviz.graphs.conventions import MAX_NODES
from gcnviz.sources.files.file import File
from gcnviz.sources.files.limits import check_lines

SUFFIX = ".content"


def read_content(file: File) -> tuple[pd.Series, coo_array | None]:
    """Return the classes by the nodes' names, and any features in the same order."""
    check_lines(file, MAX_NODES)
    classes: dict[str, str] = {}
    places, values, width = [], [], 0
    for line, text in enumerate(file.text.splitlines(), start=1):
        if not (words := text.split()):
            continue
        width = width or len(words)
        if len(words) != width or width < 2:
            cause = f"has {len(words):,} cells; give each row a name, the features and a class"
            raise file.error(cause, line)
        if words[0] in classes:
            raise file.error(f"describes {words[0]!r} a second time; keep one row", line)
        try:
            row = np.array(words[1:-1], dtype=float)
        except ValueError:
            raise file.error("has a feature that is not a number; mend that row", line) from None
        classes[words[0]] = words[-1]
        places.append(np.flatnonzero(row))
        values.append(row[places[-1]])

    if width == 2:
        return pd.Series(classes, dtype=str), None
    rows = np.repeat(np.arange(len(classes)), list(map(len, places)))
    entries = np.concatenate(values), (rows, np.concatenate(places))
    return pd.Series(classes, dtype=str), coo_array(entries, shape=(len(classes), width - 2))

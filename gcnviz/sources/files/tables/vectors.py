"""A whole row of the feature matrix in one attribute: "0, 0.5, 0", or sparsely "1:0.5"."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from gcnviz.graphs.conventions import MAX_NODES
from gcnviz.graphs.graph import Graph
from gcnviz.sources.files.tables.numbers import plain_numbers
from gcnviz.wording import counted

VECTOR_NAMES = ("x", "features", "feature", "feat")


def with_features(graph: Graph, matrix: Any, origin: str) -> Graph:
    features = csr_array(matrix, dtype=float, copy=True)
    notes = [f"Read {origin} as {counted(features.shape[1], 'feature')}."]
    if (wrong := ~(np.abs(features.data) <= np.finfo(np.float32).max)).any():
        features.data[wrong] = 0
        notes.append(f"Read {counted(int(wrong.sum()), 'missing or infinite feature')} as 0.")
    features.eliminate_zeros()
    return replace(graph.noting(*notes), features=features.astype(np.float32))


def matrix_of_cells(cells: pd.Series, width: int | None = None) -> csr_array | None:
    """Return None unless the cells are vectors. A `width` says that they are sparse ones."""
    words = cells.reset_index(drop=True).str.replace(r"[\[\](),;]", " ", regex=True).str.split()
    words = words.explode().dropna().astype(str)
    rows = words.index.to_numpy(dtype=int)
    if width is not None or (len(words) and words.str.fullmatch(r"[0-9]{1,9}:.+").all()):
        places = plain_numbers(words.str.replace(":.*", "", regex=True))
        words = words.str.replace(".*:", "", regex=True)
    else:
        places, lengths = words.groupby(level=0).cumcount(), np.unique(np.bincount(rows))
        # Without brackets, two numbers may be one with a decimal comma.
        fewest = 2 if cells.str.startswith("[").any() else 3
        if len(lengths := lengths[lengths > 0]) != 1 or lengths[0] < fewest:
            return None
    if (values := plain_numbers(words)) is None or places is None:
        return None
    if not places.between(0, (width or MAX_NODES) - 1).all():
        return None
    shape = len(cells), int(places.max()) + 1 if width is None else width
    return csr_array((values.to_numpy(), (rows, places.to_numpy(dtype=int))), shape=shape)


def cells_of_matrix(matrix: csr_array) -> list[str]:
    values = (value.removesuffix(".0") for value in matrix.data.astype(str).tolist())
    words = [f"{place}:{value}" for place, value in zip(matrix.indices, values, strict=True)]
    bounds = zip(matrix.indptr, matrix.indptr[1:], strict=False)
    return [" ".join(words[start:stop]) for start, stop in bounds]

"""The citation graphs with the split of Yang, Cohen and Salakhutdinov (2016)."""

import collections
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, csr_matrix, vstack

from gcnviz.errors import UserError
from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.graph import Graph
from gcnviz.sources.catalogue.downloads import fetch, published
from gcnviz.wording import counted

SITE = "https://github.com/kimiyoung/planetoid/raw/master/data"

TOPICS = {
    "cora": (
        *("Theory", "Reinforcement Learning", "Genetic Algorithms", "Neural Networks"),
        *("Probabilistic Methods", "Case Based", "Rule Learning"),
    ),
    "citeseer": ("AI", "ML", "IR", "DB", "Agents", "HCI"),
}
"""The files only number the classes. These are their names in the LINQS originals."""

_VALIDATION_NODES = 500
_GLOBALS = {
    ("numpy.core.multiarray", "_reconstruct"): np.empty(0).__reduce__()[0],
    ("numpy", "ndarray"): np.ndarray,
    ("numpy", "dtype"): np.dtype,
    ("scipy.sparse.csr", "csr_matrix"): csr_matrix,
    ("collections", "defaultdict"): collections.defaultdict,
    ("__builtin__", "list"): list,
}


class _PlanetoidUnpickler(pickle.Unpickler):
    """A pickle can call anything it names. These may name six things."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _GLOBALS:
            raise UserError(f"A Planetoid file asks for {module}.{name}; download it again.")
        return _GLOBALS[module, name]


def unpickle(path: Path) -> Any:
    with path.open("rb") as file:
        return _PlanetoidUnpickler(file, encoding="latin1").load()


def planetoid(name: str, data_dir: Path | None) -> Graph:
    """Nodes come in the order train, validation, other, test; the test rows are stored shuffled."""

    def part(suffix: str) -> Path:
        file = f"ind.{name}.{suffix}"
        try:
            return fetch(published(f"planetoid/{file}", f"{SITE}/{file}"), data_dir)
        except UserError as error:
            copies = (
                [each.name for each in data_dir.glob(f"planetoid/ind.{name}.*")] if data_dir else []
            )
            if copies and file not in copies:
                raise UserError(f"The data folder's {name} is incomplete, and {error}") from None
            raise

    y, allx, ally, tx, ty, neighbours = (
        unpickle(part(suffix)) for suffix in ("y", "allx", "ally", "tx", "ty", "graph")
    )
    test = np.loadtxt(part("test.index"), dtype=int)
    count, described = len(neighbours), np.r_[: len(ally), test]

    rows = vstack([allx, tx]).tocoo()
    features = csr_array((rows.data, (described[rows.row], rows.col)), (count, rows.shape[1]))
    codes = np.full(count, -1)
    codes[described] = np.r_[ally, ty].argmax(axis=1)
    split = np.full(count, None)
    split[: len(y)], split[len(y) : len(y) + _VALIDATION_NODES] = "train", "validation"
    split[test] = "test"

    names = TOPICS.get(name) or [f"topic {k}" for k in range(y.shape[1])]
    topics = pd.Categorical.from_codes(codes, names)
    notes = []
    if gaps := count - len(described):
        notes.append(f"{counted(gaps, 'node')} have no features or label, and are in no split.")
    return build_graph(
        node_table(count, topic=topics, split=split),
        [(node, other) for node, others in neighbours.items() for other in others if node <= other],
        notes=notes,
        features=features,
        target="topic",
        splits=("split",),
    )

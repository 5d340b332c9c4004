"""Graph sets in the format of TUDataset (Morris et al. 2020)."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.graph import GraphSet, Integers
from gcnviz.sources.downloads import Remote, cache_dir, fetch

SITE = "https://www.chrsmrrs.com/graphkerneldatasets"


@dataclass(frozen=True)
class TuBenchmark:
    """A published set. Its archive has no published checksum, so its counts are checked."""

    name: str
    counts: tuple[int, int, int]
    node_column: str
    node_labels: Mapping[int, str]
    graph_labels: Mapping[int, str]

    def load(self, data_dir: Path | None) -> GraphSet:
        remote = Remote(f"tu/{self.name}.zip", f"{SITE}/{self.name}.zip")
        unpacked = None if data_dir is None else data_dir / "tu" / self.name
        place = unpacked if unpacked and unpacked.is_dir() else fetch(remote, data_dir)
        try:
            graphs = self._read(place if place.is_dir() else zipfile.Path(place, f"{self.name}/"))
            found = (len(graphs), graphs.union.node_count, graphs.union.edge_count)
        except (OSError, KeyError, IndexError, ValueError, zipfile.BadZipFile):
            found = None
        if found != self.counts:
            if place == cache_dir() / remote.path:
                place.unlink()
            raise UserError(
                f"This copy of {self.name} does not hold the published {self.counts[0]:,} graphs, "
                f"{self.counts[1]:,} nodes and {self.counts[2]:,} edges; get it from {remote.url}."
            )
        return graphs

    def _read(self, folder: Path | zipfile.Path) -> GraphSet:
        def numbers(part: str) -> Integers:
            content = (folder / f"{self.name}_{part}.txt").read_bytes()
            return np.asarray(pd.read_csv(io.BytesIO(content), header=None, dtype=int))

        def named(part: str, names: Mapping[int, str]) -> pd.Categorical:
            labels = pd.Categorical(numbers(part)[:, 0])
            return labels.rename_categories(lambda label: names[label])

        owners, arcs = numbers("graph_indicator")[:, 0], numbers("A") - 1
        union = build_graph(
            node_table(len(owners), **{self.node_column: named("node_labels", self.node_labels)}),
            # The format lists every edge in both directions.
            arcs[arcs[:, 0] <= arcs[:, 1]],
            feature_columns=(self.node_column,),
            target=self.node_column,
        )
        table = pd.DataFrame({"class": named("graph_labels", self.graph_labels)})
        return GraphSet(union, np.cumsum(np.bincount(owners)), table, "class")


MUTAG = TuBenchmark(
    "MUTAG",
    counts=(188, 3371, 3721),
    node_column="atom",
    node_labels=dict(enumerate(["C", "N", "O", "F", "I", "Cl", "Br"])),
    graph_labels={-1: "not mutagenic", 1: "mutagenic"},
)

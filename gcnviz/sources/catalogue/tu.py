"""The published sets of TUDataset (Morris et al. 2020)."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from gcnviz.errors import UserError
from gcnviz.graphs.graph import GraphSet
from gcnviz.sources.catalogue.downloads import Remote, cache_dir, fetch
from gcnviz.sources.files.containers.archives import Folder, unpacked
from gcnviz.sources.files.containers.tu_sets import is_tu_set, read_tu_set
from gcnviz.sources.files.file import File

SITE = "https://www.chrsmrrs.com/graphkerneldatasets"


@dataclass(frozen=True)
class TuBenchmark:
    """Its archive has no published checksum, so its graphs, nodes and edges are counted."""

    name: str
    counts: tuple[int, int, int]
    classes: Mapping[int, str] = field(default_factory=dict)
    atoms: tuple[str, ...] = ()

    def load(self, data_dir: Path | None) -> GraphSet:
        remote = Remote(f"tu/{self.name}.zip", f"{SITE}/{self.name}.zip")
        supplied = None if data_dir is None else data_dir / "tu" / self.name
        place = supplied if supplied and supplied.is_dir() else fetch(remote, data_dir)
        if (graphs := self._read(place)) is None:
            if place == cache_dir() / remote.path:
                place.unlink()
            raise UserError(
                f"This copy of {self.name} does not hold the published {self.counts[0]:,} graphs, "
                f"{self.counts[1]:,} nodes and {self.counts[2]:,} edges; get it from {remote.url}."
            )
        return self._named(graphs)

    def _read(self, place: Path) -> GraphSet | None:
        try:
            folder = Folder.at(place) if place.is_dir() else unpacked(File.at(place))
            if isinstance(folder, File) or not is_tu_set(folder):
                return None
            graphs = read_tu_set(folder)
        except UserError:
            return None
        found = (len(graphs), graphs.union.node_count, graphs.union.edge_count)
        return graphs if found == self.counts and graphs.target else None

    def _named(self, graphs: GraphSet) -> GraphSet:
        union = graphs.union
        if self.atoms and union.target:
            atoms = union.nodes["label"].cat.rename_categories(dict(enumerate(self.atoms)))
            nodes = atoms.to_frame("atom")
            union = replace(union, nodes=nodes, feature_columns=("atom",), target="atom")
        classes = graphs.table["class"].cat.rename_categories(
            lambda label: self.classes.get(label, f"class {label}")
        )
        return replace(graphs, union=union, table=classes.to_frame())


MUTAG = TuBenchmark(
    "MUTAG",
    (188, 3371, 3721),
    {-1: "not mutagenic", 1: "mutagenic"},
    ("C", "N", "O", "F", "I", "Cl", "Br"),
)
ENZYMES = TuBenchmark("ENZYMES", (600, 19_580, 37_282))
PROTEINS = TuBenchmark("PROTEINS", (1113, 43_471, 81_044))
IMDB_BINARY = TuBenchmark("IMDB-BINARY", (1000, 19_773, 96_531))
DD = TuBenchmark("DD", (1178, 334_925, 843_046))

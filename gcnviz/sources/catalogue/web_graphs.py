"""Graphs of web pages and of trust: WebKB, Wikipedia's chameleon pages, and two Bitcoin markets."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.graph import Graph
from gcnviz.sources.catalogue.downloads import fetch, published

_GITHUB = "https://raw.githubusercontent.com"
WEBKB = f"{_GITHUB}/graphdml-uiuc-jlu/geom-gcn/master"
MUSAE = f"{_GITHUB}/benedekrozemberczki/MUSAE/5f901232957b6c9985d750aac48cda39a4b24285/input"
SGCN = f"{_GITHUB}/benedekrozemberczki/SGCN/c01e930c02968ea5b0eb72f1fe93eaab99e46eea/input"


def webkb(name: str, data_dir: Path | None) -> Graph:
    """A university's web pages, with the ten splits of Pei et al. (2020)."""

    def part(folder: str, file: str) -> Path:
        return fetch(published(f"webkb/{name}/{file}", f"{WEBKB}/{folder}/{file}"), data_dir)

    links = pd.read_csv(part(f"new_data/{name}", "out1_graph_edges.txt"), sep="\t")
    pages = pd.read_csv(
        part(f"new_data/{name}", "out1_node_feature_label.txt"), sep="\t", index_col=0
    ).sort_index()
    splits = {}
    for number in range(10):
        with np.load(part("splits", f"{name}_split_0.6_0.2_{number}.npz")) as masks:
            within = [masks[f"{each}_mask"] > 0 for each in ("train", "val", "test")]
        splits[f"split {number}"] = np.select(within, ["train", "validation", "test"], "")
    return build_graph(
        node_table(len(pages), kind=[f"kind {label}" for label in pages["label"]], **splits),
        links,
        directed=True,
        features=csr_array(np.array(pages["feature"].str.split(",").tolist(), dtype=np.float32)),
        target="kind",
        splits=tuple(splits),
    )


def chameleon(data_dir: Path | None) -> Graph:
    """Wikipedia articles, the nouns that they use, and their traffic."""

    def part(file: str, address: str) -> Path:
        return fetch(
            published(f"wikipedia/chameleon/chameleon_{file}", f"{MUSAE}/{address}"), data_dir
        )

    links = pd.read_csv(part("edges.csv", "edges/chameleon_edges.csv"))
    nouns = json.loads(part("features.json", "features/chameleon.json").read_bytes())
    traffic = pd.read_csv(
        part("target.csv", "target/chameleon_target.csv"), index_col="id"
    ).sort_index()
    uses = np.array([(int(page), noun) for page, used in nouns.items() for noun in set(used)])
    return build_graph(
        node_table(len(traffic), log_traffic=np.log(traffic["target"].to_numpy())),
        links,
        features=csr_array((np.ones(len(uses), dtype=np.float32), tuple(uses.T))),
        numeric_target="log_traffic",
    )


def bitcoin(market: str, data_dir: Path | None) -> Graph:
    """Who trusts or distrusts whom. Where the two disagree, the edge is no tie and has no class."""
    file = f"bitcoin_{market}.csv"
    ratings = pd.read_csv(fetch(published(f"signed/{file}", f"{SGCN}/{file}"), data_dir))
    arcs = np.sort(ratings[["id1", "id2"]].to_numpy(), axis=1)
    signs = ratings["sign"].groupby(list(arcs.T)).agg(["min", "max"])
    names = signs["min"].map({1: "positive", -1: "negative"}).where(signs["min"] == signs["max"])
    return build_graph(
        node_table(int(arcs.max()) + 1),
        signs.index.to_frame(),
        signs["min"],
        columns=names.to_frame("sign"),
        edge_target="sign",
    )

"""The road network of Minnesota, from Gleich's MatlabBGL by way of PyGSP."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import loadmat
from scipy.sparse import triu

from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.graph import Graph
from gcnviz.sources.catalogue.downloads import fetch, published

_ADDRESS = (
    "https://raw.githubusercontent.com/epfl-lts2/pygsp/4716b12c470c579e3f477f2d1c1d99752c73252d"
    "/pygsp/data/pointclouds/minnesota.mat"
)
_QUARTERS = ["south-west", "south-east", "north-west", "north-east"]


def minnesota(data_dir: Path | None) -> Graph:
    stored = loadmat(
        fetch(published("minnesota/minnesota.mat", _ADDRESS), data_dir), spmatrix=False
    )
    roads, (longitude, latitude) = triu(stored["A"]), stored["xy"].T
    is_east, is_north = longitude > np.median(longitude), latitude > np.median(latitude)
    quarter = np.where(is_north, 2, 0) + np.where(is_east, 1, 0)
    return build_graph(
        node_table(len(quarter), quarter=pd.Categorical.from_codes(quarter, _QUARTERS)),
        np.c_[roads.row, roads.col],
        roads.data,
        notes=["The data has no classes; these are the quarters of the map."],
        target="quarter",
        # This far north a degree of longitude is shorter than one of latitude.
        positions=np.c_[longitude * np.cos(np.radians(latitude.mean())), latitude],
    )

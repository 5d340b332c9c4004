import shutil

import numpy as np
import pytest

from gcnviz.errors import UserError
from gcnviz.settings import Task
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.source import Source, locate

PARTS = {
    "A": "1, 2\n2, 1\n3, 4\n4, 3\n4, 5\n5, 4\n",
    "graph_indicator": "1\n1\n2\n2\n2\n",
    "graph_labels": "-1\n1\n",
    "node_labels": "0\n1\n0\n0\n2\n",
}


def folder_of(tmp_path, **changes):
    folder = tmp_path / "TOY"
    folder.mkdir()
    for part, text in (PARTS | changes).items():
        if text is not None:
            (folder / f"TOY_{part}.txt").write_text(text)
    return folder


@pytest.mark.parametrize("archive", [None, "zip", "gztar"])
def test_a_set_reads_the_same_as_a_folder_or_an_archive(tmp_path, archive):
    place = folder_of(tmp_path)
    if archive:
        place = shutil.make_archive(str(tmp_path / "set"), archive, tmp_path, "TOY")
    graphs = Source(locate(str(place))).load()
    assert [graphs.member(k).pairs.tolist() for k in (0, 1)] == [[[0, 1]], [[0, 1], [1, 2]]]
    assert graphs.table[graphs.target].tolist() == [-1, 1]
    assert graphs.member(1).nodes["label"].tolist() == [0, 0, 2]


def test_a_set_with_only_a_graph_attribute_is_for_regression(tmp_path):
    source = Source(
        locate(str(folder_of(tmp_path, graph_labels=None, graph_attributes="0.5\n2\n")))
    )
    graphs = source.load()
    assert source.settings(graphs).task is Task.GRAPH_REGRESSION
    assert graphs.table[graphs.numeric_target].tolist() == [0.5, 2]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"A": None}, "lacks TOY_A.txt"),
        ({"A": "1, 2\n\n2, 9\n"}, "line 3, names a node beyond the 5"),
        ({"A": "1, 2\n2, 3\n"}, "line 2, joins nodes of two different graphs"),
        ({"graph_labels": "1\n"}, "has 1 rows for 2 graphs"),
        ({"node_labels": "a\nb\nc\nd\ne\n"}, "is not rows of equally many numbers"),
    ],
)
def test_a_bad_part_is_named_with_the_cause(tmp_path, changes, message):
    with pytest.raises(UserError, match=message):
        Source(locate(str(folder_of(tmp_path, **changes)))).load()


@pytest.mark.parametrize(
    ("name", "largest"), [("enzymes", 126), ("proteins", 620), ("imdb-binary", 136), ("dd", 5748)]
)
def test_the_published_sets_load_whole(data_dir, name, largest):
    assert np.diff(CATALOGUE[name].load({}, data_dir).offsets).max() == largest

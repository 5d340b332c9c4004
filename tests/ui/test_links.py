from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from gcnviz.errors import UserError
from gcnviz.graphs import edits
from gcnviz.graphs.layout import laid_out
from gcnviz.project.packed import packed, unpacked
from gcnviz.sources.readers.text import File
from gcnviz.sources.source import Source
from gcnviz.ui import links
from gcnviz.ui.board import Board
from gcnviz.ui.documents import Document
from gcnviz.ui.workspace import Workspace
from tests.examples import KARATE, graphs

# Version 1 of a drawing: a – b, with a painted "x". Links like it have been handed out.
VERSION_1 = (
    "eNp9ketqhDAQhd9lfqcSd6WUfZUgktVoQ2MiubRdyr57JxfdG_hDcM7M-RzPsJr8geazcHBiwIHAGVoC2gxJyT04Qa-4"
    "c9j9knpYSxEFbi2_oEIrvVyw_uYqZNgvtFdEiWF6RDkTbC9uLB3ms7D3rPqZ1V7JZvfcTsLv2Q979h8hp89d-_HVjr8x"
    "Cu6DjbUOShFYjJNeGo0CNMVRZrreqDDrZCXrvrcI8YvCyr7bGpBDehDymoWUJbco6Qt04VJ7gfsztnE5tOlyXpQhJ9TY"
    "KWMWrCl6ZJ-2c3LAIGjMJB8Nb4W0DyCMkrc6Quo7_b2JjagentU0e1zVURle9CrNN68dRitK8GnTUHprMd5__8TLsg"
)


def followed(query):
    workspace, board = Workspace(Document.of(Source("karate"), None)), Board()
    links.follow(workspace, board, query)
    return workspace, board


def result(workspace):
    player = workspace.training()
    for _ in range(5):
        player.step()
    return player.runs[0].metrics


def test_an_edited_graph_and_its_training_come_back_from_its_link():
    first, _ = followed({"graph": "karate", "seed": "4", "node": "9", "contrast": "yes"})
    first.edit(edits.paint(edits.disconnect(first.graph, "0", "1"), "9", "mine"))
    second, board = followed(links.link_to(first))
    assert (second.graph.content_key, second.settings) == (first.graph.content_key, first.settings)
    assert (second.selection, second.has_contrast, board.finish()) == (["9"], True, [])
    assert result(second) == result(first)
    assert links.link_to(second) == links.link_to(first)


@given(graphs(), st.text(min_size=1))
def test_any_small_graph_survives_packing(graph, name):
    graph = edits.add_node(laid_out(graph), f"n{name}", 0.5, 3)
    again = unpacked(packed(graph))
    assert again.content_key == graph.content_key
    assert_allclose(again.positions, graph.positions, atol=1e-3)


def test_a_version_1_drawing_opens():
    graph = unpacked(VERSION_1)
    assert (graph.names, graph.pairs.tolist(), graph.painted) == (
        ["a", "b"],
        [[0, 1]],
        {("class", "a")},
    )


@given(st.integers(0, 2000), st.text(max_size=3))
def test_a_damaged_drawing_gives_a_graph_or_our_error(place, junk):
    word = packed(KARATE)
    with suppress(UserError):
        assert (
            unpacked(word[: place % len(word)] + junk + word[place % len(word) + 2 :]).node_count
            == 34
        )


def test_each_bad_parameter_is_left_out_alone_with_its_reason():
    query = {"graph": "ring", "nodes": "-4", "layers": "many", "hidden": "9", "colour": "red"}
    workspace, board = followed(query)
    assert (workspace.graph.node_count, workspace.settings.layers, workspace.settings.hidden) == (
        30,
        3,
        9,
    )
    assert [reason.split(" must")[0] for reason in board.finish()] == [
        "nodes",
        "layers",
        "This view has no 'colour'.",
    ]


@pytest.mark.parametrize("name", ["README.md", "/etc/hostname", "assets/office-edges.csv"])
def test_a_link_cannot_name_a_file_or_a_device(name):
    workspace, board = followed({"graph": name, "device": "cuda"})
    assert (workspace.document.title, workspace.settings.device) == ("karate", "cpu")
    assert "not in the catalogue" in board.finish()[0]


def test_a_large_graph_of_ones_own_has_no_link():
    workspace, _ = followed({})
    workspace.open(Source(File("e.csv", "".join(f"{k},{k + 1}\n" for k in range(3000)).encode())))
    assert links.is_too_large(workspace.document)
    assert links.link_to(workspace) == {}
    moved = replace(Document.of(Source("digits"), None), is_rearranged=True)
    assert not links.is_too_large(moved)


def test_a_setting_that_clashes_or_a_missing_node_is_left_out_alone():
    workspace, board = followed({"graph": "karate", "hidden": "7", "folds": "1", "node": "zzz"})
    assert (workspace.settings.hidden, workspace.settings.folds, workspace.selection) == (7, 0, [])
    assert len(board.finish()) == 2


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ({"graph": "karate", "target": "age"}, "no column 'age'"),
        ({"graph": "karate", "task": "node-regression", "target": "club"}, "is not numbers"),
        ({"graph": "karate", "task": "edge-classification", "target": "club"}, "no column 'club'"),
        ({"graph": "regions", "graphs": "10", "target": "age"}, "no column 'age'"),
    ],
)
def test_a_target_that_the_task_cannot_predict_is_left_out_with_its_reason(query, reason):
    workspace, board = followed(query | {"seed": "5"})
    assert (workspace.settings.target, workspace.settings.seed) == ("", 5)
    [notice] = board.finish()
    assert reason in notice


def test_a_page_that_is_cut_short_keeps_the_controls_that_its_link_has_set():
    _, board = followed({"View": "Gallery"})
    assert [board.wish_for("View", "Eigenvectors", str) for _ in range(2)] == ["Gallery", None]

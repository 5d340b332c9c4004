import pytest

from gcnviz.errors import UserError
from gcnviz.graphs import edits
from gcnviz.sources.readers.text import File
from gcnviz.sources.source import Source
from gcnviz.ui import links
from gcnviz.ui.workspace import Document, Workspace


def fresh():
    return Workspace(Document.of(Source("karate"), None))


def test_undo_and_redo_walk_through_edits_and_other_graphs():
    workspace = fresh()
    workspace.edit(edits.delete_node(workspace.graph, "0"))
    workspace.start_blank()
    counts = []
    for action in (workspace.undo, workspace.undo, workspace.undo, workspace.redo):
        action()
        counts.append(workspace.graph.node_count)
    assert counts == [33, 34, 34, 33]
    workspace.edit(edits.delete_node(workspace.graph, "1"))
    assert not workspace.can_redo


def test_an_edited_graph_is_kept_while_another_is_open_and_is_not_shared():
    workspace = fresh()
    workspace.edit(edits.delete_node(workspace.graph, "0"))
    workspace.open(Source("ring"))
    assert workspace.own.data.node_count == 33
    assert fresh().graph.node_count == 34


def test_a_file_that_cannot_be_read_changes_nothing():
    workspace = fresh()
    before = workspace.document
    with pytest.raises(UserError):
        workspace.open(Source(File("empty.csv", b"")))
    assert workspace.document is before
    assert not workspace.can_undo


def test_a_run_outlives_a_move_but_not_an_edit_or_a_new_setting():
    workspace = fresh()

    def player():
        return workspace.runs.training("train", workspace.data, workspace.settings)

    first = player()
    workspace.edit(edits.move_node(workspace.graph, "0", 1, 1))
    assert (player(), workspace.runs.news) == (first, "")
    workspace.edit(edits.disconnect(workspace.graph, "0", "1"))
    assert player() is not first
    assert "the graph changed" in workspace.runs.news
    workspace.configure({"hidden": 9})
    assert player().runs[0].settings.hidden == 9
    assert "the settings changed" in workspace.runs.news


def test_a_link_restores_the_graph_and_the_settings():
    workspace, visitor = fresh(), fresh()
    workspace.open(Source("grid", choices={"rows": 3}))
    workspace.configure({"model": "chebyshev", "dropout": 0.25})
    assert workspace.link() == {
        "graph": "grid",
        "rows": "3",
        "model": "chebyshev",
        "dropout": "0.25",
    }
    links.follow(visitor, workspace.link())
    assert visitor.graph.content_key == workspace.graph.content_key
    assert visitor.settings == workspace.settings


def test_a_link_cannot_name_a_file(tmp_path):
    (tmp_path / "edges.csv").write_text("a,b\n")
    with pytest.raises(UserError, match="not in the catalogue"):
        links.follow(fresh(), {"graph": str(tmp_path / "edges.csv")})

import pytest

from gcnviz.errors import UserError
from gcnviz.graphs import edits
from gcnviz.project.file import Project, project_bytes
from gcnviz.sources.files.file import File
from gcnviz.sources.source import Source
from gcnviz.training.tasks.known import trainer_for
from gcnviz.ui.session import links
from gcnviz.ui.session.controls import ShownControls
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.workspace import Workspace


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
    assert not workspace.library.can_redo


def test_an_edited_graph_is_kept_while_another_is_open_and_is_not_shared():
    workspace = fresh()
    workspace.edit(edits.delete_node(workspace.graph, "0"))
    workspace.open(Source("ring"))
    workspace.edit(edits.delete_node(workspace.graph, "0"))
    workspace.open(Source("karate"))
    workspace.edit(edits.connect(workspace.graph, "0", "33"))
    sizes = {title: each.data.node_count for title, each in workspace.library.own.items()}
    assert sizes == {"my karate": 33, "my ring": 29, "my karate 2": 34}
    assert fresh().graph.node_count == 34


def test_a_file_that_cannot_be_read_changes_nothing():
    workspace = fresh()
    before = workspace.document
    with pytest.raises(UserError):
        workspace.open(Source(File("empty.csv", b"")))
    assert workspace.document is before
    assert not workspace.library.can_undo


def test_a_link_restores_the_graph_and_the_settings():
    workspace, visitor = fresh(), fresh()
    workspace.open(Source("grid", choices={"rows": 3}))
    workspace.configure({"model": "chebyshev", "dropout": 0.25})
    assert links.link_to(workspace, ShownControls()) == {
        "graph": "grid",
        "rows": "3",
        "model": "chebyshev",
        "dropout": "0.25",
    }
    links.follow(visitor, links.link_to(workspace, ShownControls()))
    assert visitor.graph.content_key == workspace.graph.content_key
    assert visitor.settings == workspace.settings


def test_each_graph_keeps_its_settings_and_a_node_table_brings_its_own():
    workspace, edges = fresh(), File("e.csv", b"a,b\nb,c\n")
    workspace.configure({"hidden": 64})
    workspace.open(Source(edges))
    assert workspace.settings.dropout == 0
    workspace.open(Source(edges, File("n.csv", b"id,class,age\na,x,1\nb,y,2\nc,x,3\n")))
    assert workspace.settings.dropout == 0.1
    workspace.open(Source("karate"))
    assert workspace.settings.hidden == 64


def test_moving_a_node_of_a_sets_member_keeps_the_set_open():
    workspace = fresh()
    workspace.open(Source("regions", choices={"graphs": 10}))
    workspace.edit(edits.move_node(workspace.graph, "0", 5, 5))
    assert (len(workspace.data), workspace.graph.positions[0].tolist()) == (10, [5, 5])


def test_each_task_keeps_its_settings():
    workspace = fresh()
    workspace.configure({"hidden": 64})
    workspace.configure({"task": "link-prediction"})
    assert workspace.settings.hidden == 32
    workspace.configure({"head": "concat"})
    workspace.configure({"task": "node-classification"})
    assert workspace.settings.hidden == 64
    workspace.configure({"task": "link-prediction"})
    assert workspace.settings.head == "concat"


def test_a_painted_signal_waits_while_another_graph_is_open():
    workspace = fresh()
    workspace.painted_signal["3"] = -1
    workspace.open(Source("ring"))
    assert workspace.painted_signal == {}
    workspace.open(Source("karate"))
    assert workspace.painted_signal == {"3": -1}


def test_a_link_restores_another_task_and_a_target_in_any_letter_case():
    workspace, visitor = fresh(), fresh()
    workspace.configure({"task": "link-prediction"})
    workspace.configure({"head": "concat"})
    links.follow(visitor, links.link_to(workspace, ShownControls()))
    assert visitor.settings == workspace.settings
    links.follow(visitor, {"graph": "karate", "target": "Club"})
    assert visitor.target == "club"


def test_another_file_of_the_same_name_is_listed_beside_the_first():
    workspace = fresh()
    for content in (b"a,b\n", b"a,b\nb,c\n", b"a,b\n"):
        workspace.open(Source(File("edges.csv", content)))
    sizes = {title: each.data.node_count for title, each in workspace.library.own.items()}
    assert sizes == {"edges.csv": 2, "edges.csv (2)": 3}


def test_a_project_keeps_its_run_beside_a_node_table_unless_that_is_to_be_trained_on():
    workspace = fresh()
    trainer = trainer_for(workspace.data, workspace.settings)
    for _ in range(3):
        trainer.step()
    project = Project(workspace.data, workspace.settings, trainer.run, trainer.checkpoint())
    target = workspace.graph.target
    saved = File("k.gcnviz", project_bytes(project))
    table = File("n.csv", f"id,{target},age\n0,x,30\n1,y,40\nnobody,x,50\n".encode())

    workspace.open(Source(saved, table))
    graph = workspace.graph
    assert (workspace.training().last, graph.node_count, graph.feature_columns) == (3, 34, ())
    assert graph.nodes.loc["1", [f"{target} (n.csv)", "age"]].tolist() == ["y", 40]
    assert graph.nodes[target].tolist() == project.data.nodes[target].tolist()

    workspace.open(Source(saved, table, {"features": "age"}))
    assert (workspace.training().last, workspace.graph.feature_columns) == (0, ("age",))
    assert "training starts afresh" in " ".join(workspace.graph.notes)

"""What an address does in a tab that has been there before, and in one that has not."""

from gcnviz.graphs import edits
from gcnviz.sources.files.file import File
from gcnviz.sources.source import Source
from gcnviz.ui.lessons.course import Course
from gcnviz.ui.lessons.files import read_lessons
from gcnviz.ui.session.controls import ShownControls
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.tabs import Tab
from gcnviz.ui.session.workspace import Workspace


def new_tab():
    workspace = Workspace(Document.of(Source("karate"), None))
    return Tab(Course(read_lessons(), workspace)), workspace


def test_an_uploads_address_brings_it_back_in_its_own_tab_and_nothing_in_another():
    tab, workspace = new_tab()
    workspace.open(Source(File("e.csv", b"Ann,Bob\nBob,Cy\n")))
    workspace.configure({"hidden": 5})
    workspace.viewpoint.selection = ["Cy"]
    shown = ShownControls({"View": "Fourier", "Column": "pay"}, naming_data={"Column"})
    query = tab.address("spectrum", shown)
    assert query == {"View": "Fourier"}

    tab.go_to("train", {"graph": "ring"})
    tab.go_to("spectrum", query)
    assert (workspace.document.title, workspace.settings.hidden) == ("e.csv", 5)
    assert (workspace.viewpoint.selection, tab.course.pending.values) == (["Cy"], shown.values)
    other, its_workspace = new_tab()
    other.go_to("spectrum", query)
    assert its_workspace.document.title == "karate"


def test_back_to_a_drawing_undoes_no_edit_and_makes_no_copy():
    tab, workspace = new_tab()
    workspace.edit(edits.disconnect(workspace.graph, "0", "1"))
    query = tab.address("train", ShownControls())
    workspace.edit(edits.disconnect(workspace.graph, "0", "2"))
    tab.go_to("train", query)
    assert (list(workspace.library.own), workspace.graph.edge_count) == (["my karate"], 76)


def test_an_address_that_names_no_graph_opens_what_a_newcomer_would_get():
    tab, workspace = new_tab()
    tab.go_to("train", {"lesson": "02-laplacian"})
    tab.go_to("train", {"seed": "3"})
    assert (workspace.document.title, tab.course.name) == ("karate", "")
    assert workspace.settings == workspace.start_settings.updated({"seed": 3})


def test_a_reload_keeps_a_lessons_answer_and_its_run():
    tab, workspace = new_tab()
    tab.go_to("train", {"lesson": "06-karate"})
    tab.course.reveal()
    workspace.training().step()
    tab.go_to("train", tab.address("train", ShownControls()))
    assert (tab.course.is_revealed, workspace.training().cursor) == (True, 1)


def test_back_returns_to_the_run_of_that_learning_rate_and_changes_no_other():
    tab, workspace = new_tab()
    workspace.training().step()
    first, query = workspace.runs.current, tab.address("train", ShownControls())
    for change in ({"layers": 1}, {"learning_rate": 0.5}, {"layers": 3}):
        workspace.configure(change)
        workspace.training()
    workspace.training().step()
    second = workspace.runs.current
    tab.go_to("train", query)
    assert (workspace.training().runs, second.settings.learning_rate) == ([first.run], 0.5)


def test_back_leaves_a_signal_alone_if_its_drawing_has_gained_a_node():
    tab, workspace = new_tab()
    workspace.edit(edits.disconnect(workspace.graph, "0", "1"))
    query = tab.address("filters", ShownControls({"Painted": "of 34 nodes"}))
    workspace.edit(edits.add_node(workspace.graph, "new", 0, 0))
    tab.go_to("filters", query)
    assert (tab.course.pending.take("Painted", {}, dict), tab.course.pending.left_out()) == (
        None,
        [],
    )


def test_a_run_that_a_link_wants_beside_is_forgotten_with_its_graph():
    tab, workspace = new_tab()
    tab.go_to("spectrum", {"graph": "karate", "beside.layers": "2"})
    workspace.open(Source("ring"))
    assert tab.address("train", ShownControls()) == {"graph": "ring"}

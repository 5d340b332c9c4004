from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from streamlit.testing.v1 import AppTest

from gcnviz.errors import UserError
from gcnviz.graphs import edits
from gcnviz.graphs.graph import as_users_own
from gcnviz.graphs.layout import laid_out
from gcnviz.project.file import read_project
from gcnviz.project.packed import packed, packed_signs, unpacked, unpacked_signs
from gcnviz.sources.files.file import File
from gcnviz.sources.source import Source
from gcnviz.ui.navigation import migrated
from gcnviz.ui.session import links
from gcnviz.ui.session.controls import ShownControls
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.sharing import part_in_use
from tests.browser.serving import ROOT
from tests.examples import KARATE, graphs
from tests.released import pinned

# Version 1 of a drawing: a – b, with a painted "x". Links like it have been handed out.
VERSION_1 = (
    "eNp9ketqhDAQhd9lfqcSd6WUfZUgktVoQ2MiubRdyr57JxfdG_hDcM7M-RzPsJr8geazcHBiwIHAGVoC2gxJyT04Qa-4"
    "c9j9knpYSxEFbi2_oEIrvVyw_uYqZNgvtFdEiWF6RDkTbC9uLB3ms7D3rPqZ1V7JZvfcTsLv2Q979h8hp89d-_HVjr8x"
    "Cu6DjbUOShFYjJNeGo0CNMVRZrreqDDrZCXrvrcI8YvCyr7bGpBDehDymoWUJbco6Qt04VJ7gfsztnE5tOlyXpQhJ9TY"
    "KWMWrCl6ZJ-2c3LAIGjMJB8Nb4W0DyCMkrc6Quo7_b2JjagentU0e1zVURle9CrNN68dRitK8GnTUHprMd5__8TLsg"
)
WHY = "Why this answer?"


def followed(query):
    workspace = Workspace(Document.of(Source("karate"), None))
    return workspace, links.follow(workspace, query)


def result(workspace):
    player = workspace.training()
    for _ in range(5):
        player.step()
    return player.runs[0].metrics


def test_an_edited_graph_and_its_training_come_back_from_its_link():
    first, _ = followed({"graph": "karate", "seed": "4", "node": "9", "contrast": "yes"})
    first.edit(edits.paint(edits.disconnect(first.graph, "0", "1"), "9", "mine"))
    second, pending = followed(links.link_to(first, ShownControls()))
    assert (second.graph.content_key, second.settings) == (first.graph.content_key, first.settings)
    assert (second.viewpoint.selection, second.setup.has_contrast, pending.left_out()) == (
        ["9"],
        True,
        [],
    )
    assert result(second) == result(first)
    assert links.link_to(second, ShownControls()) == links.link_to(first, ShownControls())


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
    workspace, pending = followed(query)
    assert (workspace.graph.node_count, workspace.settings.layers, workspace.settings.hidden) == (
        30,
        3,
        9,
    )
    assert [reason.split(" must")[0] for reason in pending.left_out()] == [
        "nodes",
        "layers",
        "This view has no 'colour'.",
    ]


@pytest.mark.parametrize("name", ["README.md", "/etc/hostname", "assets/office-edges.csv"])
def test_a_link_cannot_name_a_file_or_a_device(name):
    workspace, pending = followed({"graph": name, "device": "cuda"})
    assert (workspace.document.title, workspace.settings.device) == ("karate", "cpu")
    assert "not in the catalogue" in pending.left_out()[0]


def test_a_large_graph_of_ones_own_has_no_link():
    workspace, _ = followed({})
    workspace.open(Source(File("e.csv", "".join(f"{k},{k + 1}\n" for k in range(3000)).encode())))
    assert links.is_too_large(workspace.document)
    assert links.link_to(workspace, ShownControls()) == {}
    assert not links.is_too_large(Document.of(Source("digits"), None))


def test_a_setting_that_clashes_or_a_missing_node_is_left_out_alone():
    workspace, pending = followed({"graph": "karate", "hidden": "7", "folds": "1", "node": "zzz"})
    assert (workspace.settings.hidden, workspace.settings.folds, workspace.viewpoint.selection) == (
        7,
        0,
        [],
    )
    assert len(pending.left_out()) == 2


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
    workspace, pending = followed(query | {"seed": "5"})
    assert (workspace.settings.target, workspace.settings.seed) == ("", 5)
    [notice] = pending.left_out()
    assert reason in notice


def test_a_page_that_is_cut_short_keeps_the_controls_that_its_link_has_set():
    _, pending = followed({"View": "Fourier"})
    assert [pending.take("View", "Eigenvectors", str) for _ in range(2)] == ["Fourier", None]


def office():
    workspace, _ = followed({})
    edges, nodes = (File.at(ROOT / f"assets/office-{part}.csv") for part in ("edges", "nodes"))
    workspace.open(Source(edges, nodes))
    return workspace


def test_a_file_stays_out_of_the_address_when_it_is_edited_too():
    workspace = office()
    assert links.link_to(workspace, ShownControls()) == {}
    workspace.edit(edits.move_node(workspace.graph, "sales 1", 0, 0))
    workspace.edit(edits.paint(workspace.graph, "sales 1", "design"))
    assert links.link_to(workspace, ShownControls()) == {}
    workspace.start_blank()
    workspace.edit(edits.add_node(workspace.graph, "a", 0, 0))
    assert "drawing" in links.link_to(workspace, ShownControls())


def test_so_do_a_node_table_on_a_catalogue_graph_and_an_edited_graph_of_a_users_set():
    workspace, _ = followed({})
    workspace.open(Source("path", File("n.csv", b"id,class\n0,a\n1,b\n"), {"nodes": 2}))
    assert links.link_to(workspace, ShownControls()) == {}
    workspace.open(Source(File.at(pinned.VERSION_1 / "pooling-sum.gcnviz")))
    workspace.edit(edits.delete_node(workspace.graph, "0"))
    assert links.link_to(workspace, ShownControls()) == {}


@pytest.mark.parametrize(
    ("name", "choices"),
    [("table-holdout", {}), ("table-signed", {}), ("table-unbalanced", {"target": "age"})],
)
def test_the_link_that_is_asked_for_trains_as_the_file_does(name, choices):
    first, _ = followed({})
    first.open_drawing(
        as_users_own(read_project(File.at(pinned.VERSION_1 / f"{name}.gcnviz")).data)
    )
    first.setup.use(first.document.settings_for(choices))
    second, pending = followed(
        links.link_holding(part_in_use(first.graph, first.settings, ()), first)
    )
    assert pending.left_out() == []
    assert result(second) == result(first)


def test_a_reworded_control_and_view_keep_their_places_in_links():
    def page():
        from unittest.mock import patch

        import streamlit as st

        from gcnviz.ui.components import controls
        from gcnviz.ui.session.controls import PendingControls, ShownControls
        from gcnviz.ui.session.presentation import Presentation
        from gcnviz.ui.session.state import Screen

        pending = PendingControls.from_link({"View": "Units", "Order": "4"}, [])
        shown = ShownControls()
        state = {"pending_controls": lambda: pending, "shown_controls": lambda: shown}
        state |= {"screen": Screen, "presentation": lambda: Presentation(False)}
        with patch.multiple(controls, remembered=lambda _, create: create(), **state):
            views = [controls.View("Map", "Karte", print), controls.View("Units", "Zellen", print)]
            controls.choose_view(views, key="view")
            controls.slider("Grad", 1, 9, 2, id="Order", key="order")
        st.session_state.outcome = shown.values, pending.left_out()

    app = AppTest.from_function(page).run(timeout=60)
    assert (app.slider[0].label, app.slider[0].value) == ("Grad", 4)
    assert app.session_state.outcome == ({"View": "Units", "Order": "4"}, [])


@pytest.mark.parametrize(
    ("then", "now"),
    [
        (("spectrum", {"View": "Gallery"}), ("spectrum", {})),
        (("layers", {"View": "what if ", "node": "3"}), ("layers", {"View": WHY, "node": "3"})),
        (("layers", {"View": "Influence"}), ("layers", {"View": WHY})),
        (("layers", {"View": "Smoothing"}), ("layers", {"View": "Depth"})),
        (("layers", {"View": "Frequencies"}), ("layers", {"View": "Depth"})),
        (("layers", {"View": "Mistakes"}), ("train", {"Study the mistakes": "True"})),
        (
            ("pooling", {"View": "Over seeds", "Seeds": "9", "Poolings": "max,sum + dense"}),
            ("compare", {"Comparison": "Pooling race", "Seeds": "9", "Poolings": "max,sum"}),
        ),
        (
            ("spectrum", {"graph": "path"}),
            ("spectrum", {"graph": "path", "Laplacian": "combinatorial"}),
        ),
        (
            ("filters", {"graph": "Cora", "Class": "topic 3"}),
            ("filters", {"graph": "Cora", "Class": "Neural Networks"}),
        ),
    ],
)
def test_a_link_of_version_1_leads_to_todays_view_and_one_of_today_stays(then, now):
    assert migrated(*then) == now
    assert migrated(*now) == now


@pytest.mark.parametrize("query", [{"graph": "path"}, {"graph": "regions", "member": "2"}])
def test_a_moved_node_leaves_the_link_with_its_catalogue_entry(query):
    first, _ = followed(query)
    first.edit(edits.move_node(first.graph, "3", 0.25, -0.5))
    link = links.link_to(first, ShownControls())
    assert link == query | {"places": "3_0.250_-0.500"}
    second, pending = followed(link)
    assert_allclose(second.graph.positions, first.graph.positions)
    assert (links.link_to(second, ShownControls()), pending.left_out()) == (link, [])


@pytest.mark.parametrize("places", ["99_0_0", "3_nan_0", "3_0", "x"])
def test_places_that_do_not_fit_are_left_out(places):
    workspace, pending = followed({"graph": "karate", "places": places})
    assert "moved nodes" in pending.left_out()[0]
    assert workspace.graph is workspace.library.unmoved


def test_a_link_holds_all_of_a_selection_and_the_run_beside():
    first, _ = followed({"graph": "karate", "layers": "2"})
    first.training().step()
    earlier = first.runs.current
    first.configure({"layers": 4, "hidden": 9})
    first.training()
    first.show_beside(earlier)
    first.viewpoint.selection = ["33", "2", "7"]
    link = links.link_to(first, ShownControls())
    assert (link["beside.layers"], link["beside.hidden"], link["node"]) == ("2", "4", "33")
    second, pending = followed(link)
    assert [run.settings for run in second.training().runs] == [first.settings, earlier.settings]
    assert (second.viewpoint.selection, pending.left_out()) == (["33", "2", "7"], [])


@given(st.lists(st.integers(-1, 1), min_size=1, max_size=300))
def test_signs_survive_packing_and_are_refused_by_another_graph(signs):
    word = packed_signs(np.array(signs))
    assert unpacked_signs(word, len(signs)).tolist() == signs
    with pytest.raises(UserError, match="another graph"):
        unpacked_signs(word, len(signs) + 1)

import networkx as nx
import pytest
from playwright.sync_api import expect

from tests.browser.serving import serving
from tests.browser.visitor import Visitor

MARKUP = "<img src=//127.0.0.1:1/x>"
PICTURES = "canvas, svg[role=img], .js-plotly-plot"


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_an_uploaded_graph_goes_through_every_page(visitor, tmp_path):
    edges = f"Friends\nFrom;To;Weight\n{MARKUP};b;1,5\nb;c;2\nc;d;1\nd;e;1\ne;f;3\nf;d;1\ng;h;1\n"
    nodes = f"id,class\n{MARKUP},*x*\nb,*x*\nc,*x*\nd,$y$\ne,$y$\nf,$y$\nlone,\n"
    visitor.open().upload(write(tmp_path / "e.csv", edges), write(tmp_path / "n.csv", nodes))
    for page, view in visitor.tour():
        if view not in ("Race", "Inside a pooling"):  # These name the set that races.
            expect(visitor.text("9 nodes, 7 edges")).to_be_visible()
        main = visitor.page.get_by_test_id("stMain")
        expect(main.locator(PICTURES).first).to_be_visible()
        assert not main.get_by_role("alert").count(), (page, view)
        if page == "Train":
            expect(visitor.text("*x*")).to_be_visible()
            expect(visitor.text("$y$")).to_be_visible()


def test_a_bad_upload_gets_a_sentence_and_the_graph_and_run_stay(visitor, tmp_path):
    (tmp_path / "bad.csv").write_text("a,b\nc\n")
    visitor.open().press("Step")
    visitor.wait_for_epoch(1)
    visitor.offer(tmp_path / "bad.csv")
    expect(visitor.page.get_by_role("alert")).to_contain_text("line 2, lacks")
    visitor.page.keyboard.press("Escape")
    expect(visitor.text("34 nodes, 78 edges")).to_be_visible()
    assert visitor.epoch == 1


def test_a_generators_parameters_change_the_graph_and_the_link(visitor):
    visitor.open("graph").choose("Graph", "ring")
    visitor.page.get_by_role("button", name="Parameters").click()
    expect(visitor.type_in("Nodes", 150).text("150 nodes, 150 edges")).to_be_visible()
    expect(visitor.text("1.3% non-zero")).to_be_visible()
    assert visitor.page.url.endswith("/graph?graph=ring&nodes=150")


def test_a_bad_link_falls_back_with_a_notice(visitor):
    visitor.open("?graph=nowhere")
    expect(visitor.page.get_by_role("alert")).to_contain_text("'nowhere' is not in the catalogue")
    assert visitor.epoch == 0


@pytest.mark.parametrize(
    "query", ["graph=path&nodes=1", "graph=communities&size=2&inside=0&between=0"]
)
def test_every_view_copes_with_one_node_and_with_no_edges(visitor, query):
    visitor.open(f"graph?{query}")
    for _ in visitor.tour(["Graph", "Spectrum", "Filters"]):
        expect(visitor.page.get_by_test_id("stMain").locator(PICTURES).first).to_be_visible()


def test_cora_says_what_is_left_out_of_each_view(visitor, data_dir):
    visitor.open("spectrum?graph=cora")
    expect(visitor.text("Only the largest of 78 components")).to_be_visible()
    expect(visitor.text("Spectral density, estimated")).to_be_visible()
    for _, view in visitor.tour(["Spectrum", "Filters"]):
        if view != "Fit a filter":
            expect(visitor.text("This is part of the spectrum")).to_be_visible()


def test_streamlit_run_serves_the_same_app(browser):
    with serving(script="app.py") as address:
        visitor = Visitor(browser, address).open()
        visitor.press("Step")
        expect(visitor.page.locator("[data-epoch]")).to_have_attribute("data-epoch", "1")
        visitor.context.close()


def test_undo_goes_back_past_a_change_of_parameter(visitor):
    visitor.open("graph?graph=ring").page.get_by_role("button", name="Parameters").click()
    visitor.type_in("Nodes", 9).page.keyboard.press("Escape")
    visitor.press("Undo")
    expect(visitor.settle().text("30 nodes, 30 edges")).to_be_visible()
    expect(visitor.button("Redo")).to_be_enabled()


def test_a_node_table_does_not_outlive_its_edge_list(visitor, tmp_path):
    edges, nodes = (
        write(tmp_path / "e.csv", "a,b\n"),
        write(tmp_path / "n.csv", "id,class\na,x\nb,y\n"),
    )
    visitor.open("graph").upload(edges, nodes).upload(write(tmp_path / "other.csv", "p,q\nq,r\n"))
    expect(visitor.text("3 nodes, 2 edges")).to_be_visible()


def test_the_preview_shows_the_roles_and_lets_them_be_changed(visitor, tmp_path):
    edges = write(tmp_path / "e.csv", "call,caller,callee\n1,a,b\n2,b,c\n3,c,c\n")
    nodes = write(tmp_path / "n.csv", "id,class,team\na,x,red\nb,x,blue\nc,y,blue\n")
    visitor.open().offer(edges).choose("To column", "caller").choose("From column", "call")
    visitor.page.get_by_role("dialog").locator("input[type=file]").nth(1).set_input_files(nodes)
    expect(visitor.page.get_by_role("combobox", name="Id column")).to_be_visible()
    expect(visitor.page.get_by_role("combobox", name="From column")).to_have_value("call")
    visitor.settle().choose("To column", "callee").choose("From column", "caller")
    expect(visitor.text("Dropped the self-loop of 1 node")).to_be_visible()
    expect(visitor.text("3 nodes, 2 edges, 2 classes")).to_be_visible()
    visitor.choose("Target column", "team").confirm()
    expect(visitor.text("3 nodes, 2 edges")).to_be_visible()
    expect(visitor.page.locator(".legend")).to_contain_text("blue")


def test_pasted_edges_open_and_export_and_no_other_visitor_sees_them(visitor, browser, tmp_path):
    visitor.open("graph").offer().page.get_by_role("textbox").fill("Ann Bob\nBob Cy")
    visitor.press("Read the edges")
    expect(visitor.settle().confirm().text("3 nodes, 2 edges")).to_be_visible()
    visitor.page.get_by_role("button", name="Save").click()
    (tmp_path / "out.gexf").write_bytes(visitor.download("GEXF"))
    assert sorted(nx.read_gexf(tmp_path / "out.gexf").edges) == [("Ann", "Bob"), ("Bob", "Cy")]
    other = Visitor(browser, visitor.address).open()
    graphs = other.open_list(other.page.get_by_role("combobox", name="Graph", exact=True))
    expect(graphs.first).to_have_text("karate")
    other.context.close()


def test_a_file_with_two_readings_opens_only_once_the_question_is_answered(visitor, tmp_path):
    edges = write(tmp_path / "e.csv", "a;b;1,250\nb;c;2,375\n")
    nodes = write(tmp_path / "n.csv", "id,class\na,-1\nb,0\nc,1\n")
    visitor.open().offer(edges, nodes)
    expect(visitor.open_button).to_be_disabled()
    expect(visitor.page.get_by_role("dialog")).not_to_contain_text("set decimal")
    visitor.press("it is 1.25")
    visitor.press("-1 is a class")
    expect(visitor.text("Classes: -1 (1), 0 (1), 1 (1)")).to_be_visible()
    visitor.settle().confirm().page.get_by_role("button", name="Save").click()
    exported = nx.parse_graphml(visitor.download("GraphML"))
    assert sorted(weight for *_, weight in exported.edges(data="weight")) == [1.25, 2.375]


def test_a_mended_file_takes_the_place_of_the_broken_one(visitor, tmp_path):
    visitor.open().offer(write(tmp_path / "e.csv", "a,b\nc\n"))
    expect(visitor.open_button).to_be_disabled()
    mended = write(tmp_path / "e.csv", "a,b\nb,c\n")
    with visitor.page.expect_file_chooser() as chooser:
        visitor.press("Add files")
    chooser.value.set_files(mended)
    expect(visitor.open_button).to_be_enabled()
    expect(visitor.confirm().text("3 nodes, 2 edges")).to_be_visible()


def test_an_export_that_fails_says_why(visitor, tmp_path):
    visitor.open().upload(write(tmp_path / "g.json", r'[["a\u0001", "b"], ["b", "c"]]'))
    visitor.page.get_by_role("button", name="Save").click()
    visitor.press("GraphML")
    expect(visitor.text("XML cannot hold the character")).to_be_visible()

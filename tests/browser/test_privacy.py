"""Who can read a user's data: through the server, and through the address."""

import re
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import parse_qsl, unquote_plus, urlencode, urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from gcnviz.project.packed import unpacked
from tests.browser.light_client import light_client
from tests.browser.serving import serving
from tests.browser.visitor import Visitor
from tests.released.pinned import VERSION_1

ROUTES = ("/", "/layers", "/_stcore/health", "/_stcore/host-config", "/_gcnviz/static/stage.js")


def status(address, path="/", method="GET", **headers):
    with closing(HTTPConnection(urlsplit(address).netloc)) as line:
        line.request(method, path, headers=headers)
        return line.getresponse().status


def opens_the_socket(address, origin):
    stream = f"ws://{urlsplit(address).netloc}/_stcore/stream"
    try:
        with connect(stream, origin=origin, subprotocols=["streamlit"], proxy=None):
            return True
    except InvalidStatus:
        return False


@pytest.fixture
def files(tmp_path):
    """Every name in them has "secret" in it."""
    edges = "".join(f"secret{k},secret{(k + 1) % 8},secret memo\n" for k in range(8))
    nodes = "".join(
        f"secret{k},secret {'ab'[k // 4]},{k % 3},{k / 7},secret note {k}\n" for k in range(8)
    )
    (tmp_path / "secret-edges.csv").write_text(f"source,target,secret memo\n{edges}")
    (tmp_path / "secret-nodes.csv").write_text(
        f"id,class,secret age,secret pay,secret note\n{nodes}"
    )
    return tmp_path / "secret-edges.csv", tmp_path / "secret-nodes.csv"


@contextmanager
def printed(folder, *arguments, **options):
    """Yield a server's own address, and the one that it prints first."""
    with (
        (folder / "printed").open("w") as output,
        serving(*arguments, output=output, **options) as address,
    ):
        yield address, re.search(r"http\S+", (folder / "printed").read_text().splitlines()[0])[0]


def test_every_route_answers_to_loopback_on_any_port_and_to_no_other_name(address):
    for path in ROUTES:
        assert status(address, path, Host="localhost:9") == 200
        assert status(address, path, Host="rebound.example") == 403


def test_sockets_and_posts_are_taken_only_from_our_own_pages(address):
    assert opens_the_socket(address, address)
    assert status(address, "/_gcnviz/frames/none", "POST", Origin=address) == 404
    for origin in (None, "http://127.0.0.1:9", "http://other.example"):
        headers = {"Origin": origin} if origin else {}
        assert not opens_the_socket(address, origin)
        assert status(address, "/_gcnviz/frames/none", "POST", **headers) == 403
        assert status(address, "/_stcore/upload_file/a/b", "PUT", **headers) == 403


def test_a_server_on_a_file_wants_its_token_which_outlives_a_restart(browser, files, tmp_path):
    with printed(tmp_path, files[0], "--nodes", files[1]) as (address, first):
        assert {status(address, path) for path in ROUTES if "health" not in path} == {403}
        assert status(address, "/?token=wrong") == 403
        assert not opens_the_socket(address, address)
        owner = Visitor(browser, address).open(f"?{urlsplit(first).query}")
        assert (owner.page.url, owner.page.get_by_role("alert").count()) == (f"{address}/", 0)
        owner.type_in("Layers", 4).page.reload()
        expect(owner.page.get_by_role("spinbutton", name="Layers")).to_have_value("4")
        owner.settle().press("Step")
        owner.wait_for_epoch(1)
    with printed(tmp_path, files[0]) as (address, second):
        assert urlsplit(second).query == urlsplit(first).query
        owner.address = address
        expect(owner.open("graph").text("8 nodes, 8 edges")).to_be_visible()
    owner.context.close()


def test_a_class_behind_a_proxy_needs_no_token_and_works_under_a_prefix(browser, files, tmp_path):
    public = "https://lab.example.org/gcn"
    with printed(tmp_path, files[0], "--nodes", files[1], "--public-url", public) as (
        address,
        first,
    ):
        assert first == f"{public}/"
        assert status(address, Host="lab.example.org") == 200
        assert opens_the_socket(address, "https://lab.example.org")
        student = Visitor(browser, address).open("gcn").go("Layers")
        student.press("Step")
        student.wait_for_epoch(1)
        fetched = [url for url in student.requests if url.startswith(("http", "ws"))]
        assert {urlsplit(url).path.split("/")[1] for url in fetched} == {"gcn"}
        student.context.close()


def test_streamlit_run_is_guarded_too_and_takes_the_public_url_from_the_environment(monkeypatch):
    monkeypatch.setenv("GCNVIZ_PUBLIC_URL", "https://lab.example.org")
    with serving(script="app.py") as address:
        assert [status(address, Host=h) for h in ("lab.example.org", "other.example")] == [200, 403]


def test_nothing_from_a_file_reaches_the_address_whatever_the_controls_name(files, tmp_path):
    views = [
        ("", {"node": "secret3", "task": "node-regression", "target": "secret pay"}),
        ("spectrum", {"View": "Fourier", "Class": "secret b"}),
        ("filters", {"Signal": "feature", "Column": "secret pay"}),
        ("layers", {"Colour by": "column secret note"}),
        (
            "layers",
            {"View": "Why this answer?", "Remove its edge to": "secret4", "node": "secret3"},
        ),
    ]
    with serving(
        files[0], "--nodes", files[1], "--public-url", "http://lab.example.org"
    ) as address:
        for page, controls in views:
            with light_client(address, page, urlencode(controls)) as client:
                assert client.messages == []
                assert dict(parse_qsl(client.query)) == {
                    name: value for name, value in controls.items() if name in ("View", "Signal")
                }


def test_an_upload_enters_a_link_only_by_the_button_which_says_what_it_holds(
    visitor, browser, files
):
    visitor.open().upload(*files).type_in("Layers", 3).go("Layers").view("Arithmetic")
    expect(visitor.text("Your data stays out of the address")).to_be_visible()
    visitor.page.get_by_role("button", name="Save").click()
    held = "8 nodes, 8 edges and every value in 'class', 'secret age', 'secret pay'. Anyone"
    expect(visitor.text(held)).to_be_visible()
    visitor.press("Make a link that holds this data")
    link = visitor.page.get_by_test_id("stCode").inner_text().strip()
    assert not re.search("secret|drawing", unquote_plus(visitor.settle().page.url))

    graph = unpacked(dict(parse_qsl(urlsplit(link).query))["drawing"])
    assert [*graph.nodes] == ["class", "secret age", "secret pay"]
    assert ([*graph.edge_attributes], graph.notes) == (["weight"], ())
    other = Visitor(browser, visitor.address).open(link.removeprefix(f"{visitor.address}/"))
    expect(other.page.get_by_role("radio", name="Arithmetic")).to_be_checked()
    expect(other.page.get_by_role("spinbutton", name="Layers")).to_have_value("3")
    assert not other.page.get_by_role("alert").count()
    other.context.close()


def test_compare_does_not_pass_our_model_off_as_a_recorded_one(visitor):
    visitor.open("compare").upload(VERSION_1 / "recording.gcnviz")
    expect(visitor.text("its model is not here to be trained again")).to_be_visible()
    assert not visitor.button("Run").count()
    visitor.press("Compare gcnviz's models on this graph")
    expect(visitor.text("On my graph of recording.gcnviz")).to_be_visible()

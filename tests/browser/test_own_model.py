"""A user's own model in the app: live under a notebook's cell, and from the examples' files."""

import json
import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from urllib.error import URLError
from urllib.request import urlopen

import pytest
from jupyter_client.manager import start_new_kernel
from playwright.sync_api import expect

from tests.browser.visitor import Visitor
from tests.project.scripts import EXAMPLES, offer_data, run_script, source_of


@contextmanager
def kernel_in(folder):
    """Yield a function that runs a cell, and returns its outputs by their types."""
    manager, client = start_new_kernel(cwd=folder)

    def run(code):
        outputs = {}
        reply = client.execute_interactive(
            code,
            timeout=120,
            output_hook=lambda said: outputs.update(said["content"].get("data", {})),
        )
        assert reply["content"]["status"] == "ok", reply["content"]
        return outputs

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@contextmanager
def serving_pages(folder):
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


def test_the_notebook_s_cell_shows_the_app_which_follows_its_training(browser, tmp_path):
    cells = json.loads((EXAMPLES / "live.ipynb").read_text())["cells"]
    show, train, scores = ("".join(each["source"]) for each in cells if each["cell_type"] == "code")
    with kernel_in(tmp_path) as run, serving_pages(tmp_path) as port:
        (tmp_path / "index.html").write_text(run(show)["text/html"])
        visitor = Visitor(browser, "")
        page, app = visitor.page, visitor.page.frame_locator("iframe")
        stage, live = app.locator("[data-epoch]"), app.get_by_role("button", name="Live")
        page.goto(f"http://localhost:{port}")
        expect(app.get_by_text("Waiting for your script's first epoch")).to_be_visible()
        for last in ("99", "199"):
            run(train)
            expect(stage).to_have_attribute("data-epoch", last)

        app.get_by_role("slider", name="Epoch").fill("50")
        expect(live).to_have_attribute("aria-pressed", "false")
        run(train)
        expect(app.get_by_role("slider", name="Epoch")).to_have_attribute("max", "299")
        expect(stage).to_have_attribute("data-epoch", "50")
        live.click()
        expect(stage).to_have_attribute("data-epoch", "299")

        assert "test_accuracy" in run(scores)["text/plain"]
        accuracy = run("f'{result.scores.test_accuracy[299]:.1%}'")["text/plain"].strip("'")
        page.goto(f"http://127.0.0.1:{port}")
        expect(app.get_by_text(f"{accuracy} at epoch 299").first).to_be_visible()
        assert visitor.errors == []
        visitor.context.close()
        address = run("app.close(); app.url")["text/plain"].strip("'")
        with pytest.raises(URLError, match="refused"):
            urlopen(address)


def test_recordings_bring_their_own_views_and_open_side_by_side(visitor, data_dir, tmp_path):
    offer_data(data_dir, tmp_path)
    for name in ("top_k", "sage", "explainer"):
        run_script(source_of(name), tmp_path, 2)
    visitor.open("pooling?View=By hand").upload(tmp_path / "top_k.gcnviz").view("Your pooling")
    expect(visitor.picture("Level 2")).to_be_visible()

    visitor.go("Layers").upload(tmp_path / "sage.gcnviz")
    expect(visitor.text("1,068 of 2,708 nodes, which were not seen")).to_be_visible()
    visitor.upload(tmp_path / "explainer.gcnviz").view("Why this answer?")
    expect(visitor.picture("edge mask")).to_be_visible()
    visitor.view("Embeddings").choose("Side by side", "Beside sage.gcnviz")
    expect(visitor.picture("convs.0")).to_have_count(2)
    expect(visitor.text(re.compile(r"they disagree on [\d,]+ of 2,708"))).to_be_visible()

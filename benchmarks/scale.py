"""Every page on graphs of 1,000 to 100,000 nodes, read from a file, in the browser."""

import tempfile
import threading
import time
from pathlib import Path

import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.in_browser import milliseconds_until_still
from benchmarks.measuring import WATCH, megabytes, server_of, timed
from benchmarks.released import VERSIONS, serving_version
from gcnviz.graphs.generators import communities
from gcnviz.project.token import account_token
from tests.browser.chromium import launch
from tests.browser.light_client import light_client
from tests.browser.serving import serving
from tests.browser.visitor import VIEWS, Visitor

SIZES = (1000, 10_000, 100_000)


def write_files(folder, nodes):
    """Ten communities with 3.5 edges a node, and no coordinates, so that they must be laid out."""
    graph = communities(10, nodes // 10, 6, 1, 0)
    pd.DataFrame(graph.pairs, columns=["source", "target"]).to_csv(
        folder / "edges.csv", index=False
    )
    graph.nodes[graph.target].rename("class").to_csv(folder / "nodes.csv", index_label="id")
    return folder / "edges.csv", "--nodes", folder / "nodes.csv"


def wait_for_picture(visitor):
    """Switch on what a large graph computes only when asked, and wait until all is drawn."""
    page = visitor.settle().page
    if page.get_by_role("alert").get_by_text("Compute the spectrum").count():
        page.get_by_test_id("stSidebar").get_by_text("Compute the spectrum").click()
    visitor.settle()
    assert not page.get_by_role("alert").count(), page.get_by_role("alert").all_inner_texts()
    for stage in page.locator(".stage").all():
        stage.locator("figure").first.wait_for()
    return milliseconds_until_still(page, quiet=1000) / 1000


def visit(browser, files, *, is_touring=True):
    began, seconds = time.monotonic(), {}
    with serving(*files) as address:
        server, peak, is_over = server_of(address), [0], threading.Event()

        def sample():
            while not is_over.wait(0.05):
                peak[0] = max(peak[0], megabytes(server))

        (sampler := threading.Thread(target=sample, daemon=True)).start()
        visitor = Visitor(browser, address)
        page = visitor.page
        page.set_default_timeout(300_000)
        page.add_init_script(path=WATCH)
        page.goto(f"{address}/?token={account_token()}")
        visitor.wait_for_epoch(0)
        seconds["command to first picture"] = time.monotonic() - began
        page.evaluate("watch()")
        visitor.settle().press("Play")
        seconds["20 epochs, live"] = timed(lambda: visitor.wait_for_epoch(20))[1]
        visitor.press("Pause")
        seconds["from Pause to settled maps"] = wait_for_picture(visitor)
        picture = visitor.picture("Prediction")
        picture.click()
        seconds["selection"] = wait_for_picture(visitor)
        for name, gesture in (
            ("zoom", lambda: page.mouse.wheel(0, -300)),
            ("pan", lambda: drag(visitor, picture)),
        ):
            page.evaluate("watched.acted = performance.now()")
            gesture()
            seconds[name] = wait_for_picture(visitor)
        if is_touring:
            pages = [name for name in VIEWS if name not in ("Pooling", "Compare")]
            for name, view in visitor.tour(pages):
                seconds[f"{name} {view or ''}"] = wait_for_picture(visitor)
            visitor.go("Pooling").view("On my graph")
            seconds["Pooling On my graph"] = wait_for_picture(visitor)
        is_over.set()
        sampler.join()
        visitor.context.close()
        assert not visitor.errors
    return seconds | {"server's peak, MB": peak[0]}


def seconds_for_shuffle(version):
    """From asking for the spectrum until the page's script has finished."""
    query = "graph=communities&groups=10&size=10000&between=1&View=Shuffle"
    with serving_version(version) as address, light_client(address, "graph", query) as client:
        _, seconds = timed(lambda: client.run_script(**{"Compute the spectrum": True}))
        assert not client.messages
    return seconds


def drag(visitor, picture):
    box = picture.bounding_box()
    visitor.page.mouse.move(box["x"] + 50, box["y"] + 50)
    visitor.page.mouse.down()
    visitor.page.mouse.move(box["x"] + 90, box["y"] + 70)
    visitor.page.mouse.up()


def run():
    print(
        "\nSeconds until each view is drawn for the first time, by the number of nodes; one round"
    )
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch(playwright)
        table = {f"{n:,}": visit(browser, write_files(Path(folder), n)) for n in SIZES}
        files = (*write_files(Path(folder), SIZES[-1]), "--set", "model=gat")
        table[f"{SIZES[-1]:,}, gat"] = visit(browser, files, is_touring=False)
    print(pd.DataFrame(table).to_string(na_rep="", float_format="{:,.1f}".format))
    for version in VERSIONS:
        print(f"Shuffle on 100,000 nodes, {version}: {seconds_for_shuffle(version):.1f} s")

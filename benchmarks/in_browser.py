"""What a visitor feels, measured in headless Chromium on the server's own machine."""

from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch
from tests.browser.serving import serving
from tests.browser.visitor import Visitor

PEER = "benchmarks/plain_streamlit.py"
PICTURES = ".stage, .js-plotly-plot"


@contextmanager
def watching(path, script=None):
    with serving(script=script) as address, sync_playwright() as playwright:
        visitor = Visitor(launch(playwright), address)
        visitor.page.add_init_script(path=Path(__file__).with_name("watch.js"))
        visitor.page.goto(f"{address}/{path}")
        visitor.page.locator(PICTURES).first.wait_for()
        visitor.page.wait_for_timeout(3000)
        visitor.settle().page.locator(".stage").evaluate_all("watch")
        yield visitor


def milliseconds_until_still(page, quiet=1000):
    """The time from the last click or key to the last change in any picture."""
    still = "quiet => performance.now() - Math.max(watched.acted, ...watched.changes) > quiet"
    page.wait_for_function(still, arg=quiet, polling=300)
    return page.evaluate("Math.max(watched.acted, ...watched.changes.splice(0)) - watched.acted")


def spread(values, unit):
    return f"{median(values):.3g} {unit} ({min(values):.3g} to {max(values):.3g})"


def live():
    print("\nCora training at 30 epochs a second: median of 5 rounds of 5 s, and the range")
    contenders = [
        ("gcnviz", "?graph=cora&epochs=100000", None),
        ("fragment and st.plotly_chart", "?graph=cora&view=train", PEER),
    ]
    for name, path, script in contenders:
        rates, pauses = [], []
        with watching(path, script) as visitor:
            page = visitor.page
            for _ in range(5):
                visitor.press("Play")
                page.wait_for_timeout(5000)
                rate = (
                    "watched.frames.splice(0).length / (performance.now() - watched.acted) * 1000"
                )
                rates.append(page.evaluate(rate))
                visitor.press("Pause")
                pauses.append(milliseconds_until_still(page, quiet=2500))
                page.evaluate("watched.frames.length = 0")
        print(f"  {name:30}{spread(rates, 'frames a second'):40}Pause {spread(pauses, 'ms')}")


def redraw():
    print("\nFrom a key on a slider to the last picture redrawn: median of 11, and the range")
    for graph in ("karate", "cora"):
        contenders = [
            ("K", f"filters?graph={graph}", "Order K", None),
            ("eigenvector", f"spectrum?graph={graph}", "Eigenvector k", None),
            ("one st.plotly_chart", f"?graph={graph}&view=spectrum", "Eigenvector k", PEER),
        ]
        for name, path, label, script in contenders:
            times = []
            with watching(path, script) as visitor:
                for _ in range(11):
                    visitor.page.get_by_role("slider", name=label).press("ArrowRight")
                    times.append(milliseconds_until_still(visitor.page))
            print(f"  {graph:8}{name:22}{spread(times, 'ms')}")

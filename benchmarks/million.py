"""One visitor opens a million nodes and pans them, while ten others train the karate club."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

from playwright.sync_api import sync_playwright

from benchmarks.classroom import STRAGGLING, attend, report
from benchmarks.in_browser import milliseconds_until_still
from benchmarks.measuring import WATCH, spread
from benchmarks.released import VERSIONS, serving_version
from tests.browser.chromium import launch
from tests.browser.visitor import Visitor

LINK, OTHERS, CLICK_EVERY = "?graph=scale-free&nodes=1000000", 10, 3
# A step for each frame that the browser manages, as a mouse would give them.
DRAG = """async (canvas) => {
    const { left, top } = canvas.getBoundingClientRect();
    const began = performance.now();
    let steps = 0;
    while (performance.now() < began + 2000) {
        const [clientX, clientY] = [left + 100 + 5 * (++steps % 20), top + 100];
        canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
        watched.dragged = performance.now();
        await new Promise(requestAnimationFrame);
    }
    return (1000 * watched.frames.splice(0).length) / (performance.now() - began);
}"""


def opened(browser, address):
    """The visitor, and the seconds until their first picture."""
    visitor, began = Visitor(browser, address), time.monotonic()
    visitor.page.set_default_timeout(600_000)
    visitor.page.add_init_script(path=WATCH)
    visitor.page.goto(f"{address}/{LINK}")
    visitor.wait_for_epoch(0)
    return visitor, time.monotonic() - began


def pan(visitor):
    """Frames a second during a drag, and the milliseconds from its end to the sharp picture."""
    page, picture = visitor.page, visitor.picture("Prediction")
    picture.hover(position={"x": 100, "y": 100})
    milliseconds_until_still(page)
    page.mouse.down()
    page.evaluate("watched.frames.length = 0")
    rate = picture.evaluate(DRAG)
    page.mouse.up()
    page.evaluate("watched.acted = watched.dragged")
    return rate, milliseconds_until_still(page)


def among_others(browser, address):
    start, is_over = Barrier(OTHERS + 1), Event()
    with ThreadPoolExecutor(OTHERS) as pool:
        queries = (f"epochs=100000&seed={k}" for k in range(OTHERS))
        others = [
            pool.submit(attend, address, k, query, start, is_over, CLICK_EVERY)
            for k, query in enumerate(queries)
        ]
        start.wait(300)
        time.sleep(STRAGGLING)
        try:
            visitor, seconds = opened(browser, address)
        finally:
            is_over.set()
        visitor.context.close()
        return seconds, [each.result() for each in others]


def run():
    print(f"\nA million nodes: {LINK}")
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for version in VERSIONS:
            with serving_version(version) as address:
                visitor, seconds = opened(browser, address)
                visitor.page.wait_for_timeout(8000)
                visitor.page.evaluate("watch()")
                rates, waits = zip(*(pan(visitor) for _ in range(3)), strict=True)
                visitor.context.close()
            print(f"  {version}: opens in {seconds:.1f} s on a server with nobody else")
            print(
                f"    pans at {spread(rates, ' frames a second')}, sharp in {spread(waits, ' ms')}"
            )
            with serving_version(version) as address:
                seconds, others = among_others(browser, address)
            print(f"    opens in {seconds:.1f} s among {OTHERS} others, who get {report(others)}")

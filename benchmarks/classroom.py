"""A class training the karate club on one server: light clients, and one real browser.

A light client speaks Streamlit's protocol, asks for frames as the page would,
and flips a switch in the sidebar every ten seconds or so. A click is timed until its script
run has finished. The students press Play within five seconds of one another.
"""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from threading import Barrier, Event, Thread

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.measuring import WATCH, megabytes, server_of, spread, timed
from benchmarks.released import VERSIONS, serving_version
from tests.browser.chromium import launch
from tests.browser.light_client import light_client
from tests.browser.visitor import Visitor

SECONDS, STRAGGLING, CLICK_EVERY = 30, 5, 10
SWITCH = "Mark the mistakes"
LESSON = "lesson=06-karate&step=1&graph=karate&epochs=100000"
CLASSES = {
    "100 students on one lesson": [LESSON] * 100,
    "30 students, each with their own seed": [f"epochs=100000&seed={k}" for k in range(30)],
}


@dataclass
class Attendance:
    """`frames` counts those with a new picture, and `clicks` has the seconds of each."""

    seconds: float = 0
    epochs: int = 0
    frames: int = 0
    clicks: list = field(default_factory=list)


def attend(address, number, query, start, is_over, click_every=CLICK_EVERY):
    """Play from the barrier `start` on, until the class `is_over`."""
    rng, attendance = random.Random(number), Attendance()
    with light_client(address, query=query) as student:
        start.wait(300)
        time.sleep(STRAGGLING * rng.random())
        began = time.monotonic()
        status = student.frame(action="play")["status"]

        def click():
            pause = click_every * rng.random()
            while not is_over.wait(pause):
                flip = partial(student.run_script, **{SWITCH: len(attendance.clicks) % 2 == 1})
                attendance.clicks.append(timed(flip)[1])
                pause = click_every * rng.uniform(0.5, 1.5)

        (clicking := Thread(target=click)).start()
        while not is_over.is_set():
            asked, seen = time.monotonic(), status.get("cursor", status["last"])
            streams = status.get("streams")
            for frame in student.stream(seen=seen) if streams else [student.frame(seen=seen)]:
                status = frame["status"]
                attendance.frames += frame["scene"] is not None
            if not streams:
                time.sleep(max(asked + status["rest"] / 1000 - time.monotonic(), 0))
        attendance.epochs, attendance.seconds = status["last"], time.monotonic() - began
        clicking.join()
        assert not student.messages
    return attendance


def attend_in_browser(visitor, query, start):
    """Its epochs and its new pictures a second."""
    page = visitor.page
    page.add_init_script(path=WATCH)
    page.goto(f"{visitor.address}/?{query}")
    visitor.wait_for_epoch(0)
    start.wait(300)
    visitor.press("Play")
    page.evaluate("watch()")
    began = time.monotonic()
    page.wait_for_timeout(1000 * (SECONDS + STRAGGLING))
    seconds = time.monotonic() - began
    assert not visitor.errors
    return visitor.epoch / seconds, page.evaluate("watched.epochs") / seconds


def report(attendances):
    clicks = 1000 * np.concatenate([each.clicks for each in attendances])
    middle, high = np.quantile(clicks, [0.5, 0.95])
    return (
        f"epochs a second {spread([each.epochs / each.seconds for each in attendances])}, "
        f"frames {spread([each.frames / each.seconds for each in attendances])}; "
        f"clicks {middle:.0f} ms, 95% within {high:.0f}, all within {clicks.max():.0f}"
    )


def hold_a_class(browser, address, queries):
    server, start, is_over = server_of(address), Barrier(len(queries)), Event()
    with ThreadPoolExecutor(len(queries)) as pool:
        futures = [
            pool.submit(attend, address, k, queries[k], start, is_over)
            for k in range(1, len(queries))
        ]
        visitor = Visitor(browser, address)
        try:
            epochs, frames = attend_in_browser(visitor, queries[0], start)
            size = megabytes(server)
        finally:
            is_over.set()
        print(f"      {report([future.result() for future in futures])}")
    visitor.context.close()
    time.sleep(2)
    print(
        f"      in the browser {epochs:.1f} epochs and {frames:.1f} frames; the server has "
        f"{size:,.0f} MB, and uses {server.cpu_percent(2):.0f}% of a core 2 s after all have left"
    )


def run():
    print(f"\nA class for {SECONDS} s: the median student, and the range")
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for name, queries in CLASSES.items():
            print(f"  {name}")
            for version in VERSIONS:
                print(f"    {version}")
                with serving_version(version) as address:
                    hold_a_class(browser, address, queries)

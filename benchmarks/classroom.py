"""Thirty students training the karate club on one server: 29 light clients and a real browser.

A light client speaks Streamlit's protocol, asks for frames as often as the stage would, and flips a
switch in the sidebar every few seconds. A click is timed until its script run has finished, and in
the browser until the picture has changed.
"""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.measuring import WATCH, megabytes, server_of, spread, timed
from gcnviz.ui.server.visitors import GRACE_SECONDS
from tests.browser.chromium import launch
from tests.browser.light_client import light_client
from tests.browser.serving import serving
from tests.browser.visitor import Visitor

CLIENTS, ROUNDS, SECONDS, CLICK_EVERY = 29, 8, 30, 10
QUERY, SWITCH = "epochs=100000", "Mark the mistakes"


def attend(address, seed, start):
    """Return epochs a second, frames a second, and the seconds of each click."""
    clicks, frames, rng = [], 0, random.Random(seed)
    with light_client(address, query=QUERY) as student:
        start.wait(180)
        began = time.monotonic()
        student.frame(action="play")
        next_click = began + CLICK_EVERY * rng.random()
        while (now := time.monotonic()) < began + SECONDS:
            if now >= next_click:
                flip = partial(student.run_script, **{SWITCH: len(clicks) % 2 == 1})
                clicks.append(timed(flip)[1])
                assert not student.messages
                next_click += CLICK_EVERY * rng.uniform(0.5, 1.5)
            status, frames = student.frame()["status"], frames + 1
            time.sleep(max(now + status["rest"] / 1000 - time.monotonic(), 0))
        epochs = student.frame()["status"]["last"]
        return epochs / (time.monotonic() - began), frames / SECONDS, clicks


def alone(address):
    """Epochs a second for one student at full speed: all that the class has to share."""
    with light_client(address, query=QUERY) as student:
        began = time.monotonic()
        student.frame(action="play", speed="Full speed")
        time.sleep(3)  # The server closes a line that has been idle for 5 s.
        return student.frame(action="pause")["status"]["last"] / (time.monotonic() - began)


def attend_in_browser(visitor, start):
    page = visitor.page
    page.add_init_script(path=WATCH)
    legend = visitor.open(f"?{QUERY}").page.locator(".legend").element_handle()
    start.wait(180)
    visitor.press("Play")
    psutil.cpu_times_percent()
    began, clicks = time.monotonic(), []
    while time.monotonic() < began + SECONDS - 3:
        page.wait_for_timeout(2000)
        visitor.text(SWITCH).click()
        shown = page.wait_for_function(
            """([legend, isOn]) => legend.textContent.includes("wrong") === isOn
                && performance.now() - watched.acted""",
            arg=[legend, len(clicks) % 2 == 1],
        )
        clicks.append(shown.json_value() / 1000)
    rate = visitor.epoch / (time.monotonic() - began)
    assert not visitor.errors
    return rate, clicks


def run():
    print(f"\n{CLIENTS} light clients and a browser, training karate for {SECONDS} s a round")
    with serving() as address, sync_playwright() as playwright, ThreadPoolExecutor(CLIENTS) as pool:
        browser, server = launch(playwright), server_of(address)
        for number in range(1, ROUNDS + 1):
            most = alone(address)
            visitor, start = Visitor(browser, address), Barrier(CLIENTS + 1)
            futures = [pool.submit(attend, address, seed, start) for seed in range(CLIENTS)]
            own_rate, own_clicks = attend_in_browser(visitor, start)
            full, cores = megabytes(server), psutil.cpu_times_percent()
            stolen = getattr(cores, "steal", 0) / (100 - cores.idle)
            rates, frames, clicks = zip(*(future.result() for future in futures), strict=True)
            visitor.context.close()
            time.sleep(3)
            busy = server.cpu_percent(2)
            time.sleep(GRACE_SECONDS + 6)
            middle, high = 1000 * np.quantile(np.concatenate([*clicks, own_clicks]), [0.5, 0.95])
            print(
                f"  round {number}: epochs a second {spread([*rates, own_rate])}, "
                f"frames a second {spread(frames)}\n"
                f"    all together {sum(rates) + own_rate:,.0f}, one student alone {most:,.0f}; "
                f"a virtual machine's host withheld {stolen:.0%} of the time asked for\n"
                f"    clicks {middle:.0f} ms, 95th percentile {high:.0f} ms; "
                f"in the browser {spread(np.multiply(own_clicks, 1000), ' ms')}\n"
                f"    server {full:,.0f} MB; 3 s after all have left {busy:.0f}% of a core, "
                f"and a minute later {megabytes(server):,.0f} MB"
            )

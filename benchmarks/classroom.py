"""Thirty students training the karate club on one server: 29 light clients and a real browser.

A light client speaks Streamlit's protocol, asks for frames as often as the stage would, and flips a
switch in the sidebar every few seconds. A click is timed until its script run has finished.
"""

import json
import random
import re
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from threading import Barrier

import numpy as np
from playwright.sync_api import sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.measuring import megabytes, server_of, spread, timed
from gcnviz.ui.visitors import GRACE_SECONDS
from tests.browser.chromium import launch
from tests.browser.serving import serving
from tests.browser.visitor import Visitor

CLIENTS, ROUNDS, SECONDS, CLICK_EVERY = 29, 4, 30, 10
QUERY, SWITCH = "epochs=100000", "Mark the mistakes"


class Student:
    def __init__(self, socket, frames):
        self.socket, self.frames = socket, frames
        self.switch, self.is_on, self.drawings = None, True, []

    def run_script(self):
        message = BackMsg()
        message.rerun_script.query_string = QUERY
        if self.switch:
            self.is_on = not self.is_on
            message.rerun_script.widget_states.widgets.add(id=self.switch, bool_value=self.is_on)
        self.socket.send(message.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(raw := self.socket.recv(120))
            element = answer.delta.new_element
            assert element.WhichOneof("type") not in ("exception", "alert"), element
            if element.checkbox.label == SWITCH:
                self.switch = element.checkbox.id
            if found := re.search(rb'"feed": "([\w-]+)"', raw):
                self.token = found[1].decode()
            if answer.WhichOneof("type") == "script_finished":
                return

    def frame(self, **command):
        body = json.dumps(command | {"drawings": self.drawings})
        self.frames.request("POST", f"/_gcnviz/frames/{self.token}", body)
        block = self.frames.getresponse().read()
        header = json.loads(block[4 : 4 + struct.unpack_from("<I", block)[0]])
        self.drawings += header["drawings"]
        assert not header["message"]["status"]["failure"]
        return header["message"]["status"]


def attend(address, seed, start):
    """Return epochs a second, frames a second, and the seconds of each click."""
    host, clicks, frames = address.removeprefix("http://"), [], 0
    with (
        connect(
            f"ws://{host}/_stcore/stream", subprotocols=["streamlit"], proxy=None, open_timeout=120
        ) as socket,
        closing(HTTPConnection(host)) as line,
    ):
        student, rng = Student(socket, line), random.Random(seed)
        student.run_script()
        start.wait(180)
        began = time.monotonic()
        status, next_click = student.frame(action="play"), began + CLICK_EVERY * rng.random()
        while (now := time.monotonic()) < began + SECONDS:
            if now >= next_click:
                clicks.append(timed(student.run_script)[1])
                next_click += CLICK_EVERY * rng.uniform(0.5, 1.5)
            status, frames = student.frame(), frames + 1
            time.sleep(max(now + status["rest"] / 1000 - time.monotonic(), 0))
        return status["last"] / (time.monotonic() - began), frames / SECONDS, clicks


def attend_in_browser(visitor, start):
    visitor.open(f"?{QUERY}")
    start.wait(180)
    visitor.press("Play")
    began, clicks = time.monotonic(), []
    while time.monotonic() < began + SECONDS - 3:
        visitor.page.wait_for_timeout(2000)
        shows = "hidden" if len(clicks) % 2 == 0 else "visible"
        clicked = time.monotonic()
        visitor.text(SWITCH).click()
        visitor.page.locator(".legend").get_by_text("wrong").wait_for(state=shows)
        clicks.append(time.monotonic() - clicked)
    rate = visitor.epoch / (time.monotonic() - began)
    assert not visitor.errors
    return rate, clicks


def run():
    print(f"\n{CLIENTS} light clients and a browser, training karate for {SECONDS} s a round")
    with serving() as address, sync_playwright() as playwright, ThreadPoolExecutor(CLIENTS) as pool:
        browser, server = launch(playwright), server_of(address)
        for number in range(1, ROUNDS + 1):
            visitor, start = Visitor(browser, address), Barrier(CLIENTS + 1)
            futures = [pool.submit(attend, address, seed, start) for seed in range(CLIENTS)]
            own_rate, own_clicks = attend_in_browser(visitor, start)
            full = megabytes(server)
            rates, frames, clicks = zip(*(future.result() for future in futures), strict=True)
            visitor.context.close()
            time.sleep(3)
            busy = server.cpu_percent(2)
            time.sleep(GRACE_SECONDS + 6)
            middle, high = 1000 * np.quantile(np.concatenate([*clicks, own_clicks]), [0.5, 0.95])
            print(
                f"  round {number}: epochs a second {spread([*rates, own_rate])}, "
                f"frames a second {spread(frames)}\n"
                f"    clicks {middle:.0f} ms, 95th percentile {high:.0f} ms; "
                f"in the browser {spread(np.multiply(own_clicks, 1000), ' ms')}\n"
                f"    server {full:,.0f} MB; 3 s after all have left {busy:.0f}% of a core, "
                f"and a minute later {megabytes(server):,.0f} MB"
            )

"""Many visitors at once, and one who opens something large."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect

from tests.browser.light_client import light_client

LINK = "graph=karate&epochs=100000&seed=24"
LARGE = "?graph=scale-free&nodes=1000000&links=5"


def watch(address, link, is_over):
    """Every scene that a student is streamed until the class is over, and at least one stream's."""
    with light_client(address, query=link) as student:
        frames = [student.frame(action="play")]
        while len(frames) < 2 or not is_over.is_set():
            frames += student.stream(seen=frames[-1]["status"]["cursor"])
    return [frame["scene"] for frame in frames if frame["scene"] and frame["scene"]["epoch"]]


def test_a_crowd_is_streamed_and_each_student_sees_the_picture_of_their_own_controls(
    visitor, address
):
    links, is_over = [LINK] * 7 + [f"{LINK}&Mark the mistakes=no", f"{LINK}&layers=2"], Event()
    visitor.open(f"?{LINK}")
    with ThreadPoolExecutor(len(links)) as pool:
        watched = [pool.submit(watch, address, link, is_over) for link in links]
        try:
            with visitor.page.expect_request(lambda request: request.url.endswith("?stream")):
                visitor.press("Play")
            visitor.wait_for_epoch(visitor.epoch + 20)
            visitor.press("Pause")
            paused = visitor.settle().settle().epoch
            expect(visitor.page.get_by_role("slider", name="Epoch")).to_have_value(str(paused))
            expect(visitor.button("Play")).to_be_visible()
        finally:
            is_over.set()
    *alike, unmarked, shallow = (each.result() for each in watched)
    for scenes in alike:
        epochs = [scene["epoch"] for scene in scenes]
        assert epochs == sorted(epochs)
        assert all(len(each["panels"]) == 4 and each["panels"][0]["crosses"] for each in scenes)
    assert not any(scene["panels"][0]["crosses"] for scene in unmarked)
    assert {len(scene["panels"]) for scene in shallow} == {3}


def has_low_priority(process):
    with suppress(psutil.NoSuchProcess):
        return process.nice() == 19


def wait_for_workers(address, *, are_busy):
    port, deadline = str(urlsplit(address).port), time.monotonic() + 20
    (server,) = (each for each in psutil.Process().children() if port in each.cmdline())
    while any(map(has_low_priority, server.children())) != are_busy:
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_opening_a_large_graph_ends_with_cancel_and_with_its_tab(visitor, address):
    visitor.page.goto(f"{address}/{LARGE}")
    wait_for_workers(address, are_busy=True)
    visitor.press("Cancel")
    expect(visitor.text("34 nodes, 78 edges")).to_be_visible()
    wait_for_workers(address, are_busy=False)
    visitor.settle().page.goto(f"{address}/{LARGE}")
    wait_for_workers(address, are_busy=True)
    visitor.page.close()
    wait_for_workers(address, are_busy=False)

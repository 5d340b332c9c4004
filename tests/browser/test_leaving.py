import json
import time
from urllib.request import urlopen

from tests.browser.light_client import light_client
from tests.browser.serving import serving


def counted(address):
    with urlopen(f"{address}/_count") as answer:
        return json.load(answer)


def wait_for_count(address, count):
    deadline = time.monotonic() + 60
    expected = {"Workspace": count, "Run": count, "most is frozen": True}
    while (found := counted(address)) != expected:
        assert time.monotonic() < deadline, found
        time.sleep(0.5)


def test_the_first_and_the_last_visitor_leave_nothing_behind_and_one_who_stays_loses_nothing():
    with serving(script="tests/browser/counting_app.py") as address:
        with light_client(address, query="epochs=100000") as first:
            first.frame(action="play")
        with light_client(address, query="lesson=06-karate") as last:
            last.frame(action="reset")
            last.frame(action="step")
            wait_for_count(address, 1)
            assert last.frame()["status"]["last"] == 1
        wait_for_count(address, 0)

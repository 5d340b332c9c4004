"""The teaching page's nginx in front of two replicas, and what a class survives behind it."""

import os
import re
from contextlib import ExitStack
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.browser.nginx import NO_NGINX, find_nginx, proxying
from tests.browser.serving import ROOT, free_port, serving
from tests.browser.visitor import Visitor


def site_of_the_manual(ports):
    """Its very text, but for the ports."""
    (text,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/teaching.md").read_text(), re.S)
    for old, new in zip(("listen 80;", ":8601 ", ":8602 "), ports, strict=True):
        assert text.count(old) == 1
        text = text.replace(old, re.sub(r"\d+", new, old).replace("listen ", "listen 127.0.0.1:"))
    return text


def test_a_student_trains_and_uploads_and_outlasts_a_lost_network_and_a_restart(browser, tmp_path):
    if not find_nginx():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_NGINX)
    front, *replicas = ports = [free_port() for _ in range(3)]
    public, site = f"http://127.0.0.1:{front}/gcnviz", site_of_the_manual(ports)
    stripping = site.replace("location /gcnviz {", "location /gcnviz/ {")
    stripping = stripping.replace("http://gcnviz;", "http://gcnviz/;")
    assert stripping.count("gcnviz/") == 2
    (tmp_path / "edges.csv").write_text("from,to\na,b\nb,c\n")
    student = Visitor(browser, public)

    def start(port):
        return servers[port].enter_context(serving("--public-url", public, port=port))

    with ExitStack() as everything:
        servers = {port: everything.enter_context(ExitStack()) for port in replicas}
        everything.callback(student.context.close)
        for port in replicas:
            start(port)
        with proxying(site, tmp_path, public):
            for _ in range(40):
                urlopen(public).close()
            student.open().upload(tmp_path / "edges.csv")
            student.open("layers?graph=barbell&epochs=100000").press("Play")
            student.wait_for_epoch(5)

        expect(student.text("The server does not answer")).to_be_visible()
        reached = student.epoch
        with proxying(stripping, tmp_path, public):
            student.wait_for_epoch(reached + 30)
            expect(student.text("The server does not answer")).to_be_hidden()

            log = [line.split() for line in (tmp_path / "access.log").read_text().splitlines()]
            (cookie,) = (c["value"] for c in student.context.cookies() if "replica" in c["name"])
            (own,) = {replica for replica, browser in log if browser == cookie} - {"-"}
            assert {f"127.0.0.1:{port}" for port in replicas} <= {replica for replica, _ in log}
            servers[port := own.rpartition(":")[2]].close()
            start(port)
            expect(student.text("The server has restarted")).to_be_visible()
            student.expect_epoch(0).press("Play")
            student.wait_for_epoch(5)
            expect(student.text("18 nodes, 59 edges")).to_be_visible()
    assert student.errors == []

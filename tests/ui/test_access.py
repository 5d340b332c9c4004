import asyncio
import os
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from platformdirs import user_state_path

from gcnviz.errors import UserError
from gcnviz.project.token import account_token, private_redirect
from gcnviz.ui.server.access import Access
from gcnviz.ui.server.guard import Guard

ALONE, CLASS = Access("127.0.0.1"), Access("0.0.0.0")
PROXIED = Access("127.0.0.1", "https://lab.example.org/gcn")
on_posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions")


@pytest.mark.parametrize(
    ("host", "answered_by"),
    [
        ("127.0.0.1:8501", {ALONE, CLASS, PROXIED}),
        ("LOCALHOST:9", {ALONE, CLASS, PROXIED}),
        ("[::1]:8000", {ALONE, CLASS, PROXIED}),
        ("192.0.2.7:8501", {CLASS}),
        ("teachers-laptop.local:8501", {CLASS}),
        ("lab.example.org", {PROXIED}),
        ("other.example.org:8501", set()),
        ("localhost.example.org", set()),
        ("127.0.0.1.example.org", set()),
        ("example.org@localhost", set()),
        ("localhost:port", set()),
        ("", set()),
    ],
)
def test_only_our_own_names_are_answered(monkeypatch, host, answered_by):
    monkeypatch.setattr(socket, "gethostname", lambda: "Teachers-Laptop")
    assert {each for each in (ALONE, CLASS, PROXIED) if each.answers_to(host)} == answered_by


@pytest.mark.parametrize(
    ("origin", "host", "taken_by"),
    [
        ("http://localhost:9", "localhost:9", {ALONE, PROXIED}),
        ("http://localhost", "localhost:80", {ALONE, PROXIED}),
        ("http://localhost:3000", "localhost:8501", set()),
        ("https://lab.example.org", "127.0.0.1:8501", {PROXIED}),
        ("https://lab.example.org:444", "127.0.0.1:8501", set()),
        ("null", "localhost:8501", set()),
        ("", "localhost:8501", set()),
    ],
)
def test_an_origin_must_be_the_host_or_the_public_address(origin, host, taken_by):
    assert {each for each in (ALONE, PROXIED) if each.is_own_origin(origin, host)} == taken_by


def test_streamlit_never_sees_an_origin_to_look_up_nor_the_proxys_prefix():
    seen = []

    async def app(scope, *_):
        seen.append(scope)

    headers = [(b"host", b"127.0.0.1:8501"), (b"origin", b"https://lab.example.org")]
    for path in ("/gcn/_stcore/stream", "/_stcore/stream"):
        scope = {"type": "websocket", "path": path, "headers": headers, "query_string": b""}
        # The browser tests keep an event loop running in this thread.
        with ThreadPoolExecutor() as thread:
            thread.submit(asyncio.run, Guard(app, PROXIED)(scope, None, None)).result()
    assert [(each["path"], each["headers"]) for each in seen] == [
        ("/_stcore/stream", headers[:1])
    ] * 2


def test_the_first_line_has_the_address_to_open_and_the_next_who_else_can():
    assert ALONE.greeting(8501) == "gcnviz is at http://127.0.0.1:8501 (Ctrl+C stops it)"
    assert "at http://127.0.0.1:8501/?token=abc " in Access("127.0.0.1", token="abc").greeting(8501)
    assert PROXIED.greeting(8501).startswith("gcnviz is at https://lab.example.org/gcn/ ")
    assert "Anyone on the network can reach it" in CLASS.greeting(8501).splitlines()[1]


@pytest.mark.parametrize("url", ["lab.example.org", "ftp://example.org", "http://example.org/?a=1"])
def test_a_public_url_that_is_no_address_is_refused(url):
    with pytest.raises(UserError, match="is not an address such as"):
        Access("127.0.0.1", url)


@on_posix
def test_the_token_is_kept_for_its_owner_alone_and_renewed_once_exposed_or_damaged():
    token, file = account_token(), user_state_path("gcnviz") / "token"
    assert (account_token(), stat.S_IMODE(file.stat().st_mode)) == (token, 0o600)
    file.chmod(0o644)
    assert account_token() != token
    file.write_text("")
    assert len(account_token()) == len(token)


@on_posix
def test_the_browser_is_given_a_private_file_and_not_the_token():
    page = private_redirect("http://127.0.0.1:8501/?token=secret", 8501)
    assert "secret" not in page
    assert stat.S_IMODE(Path(url2pathname(urlsplit(page).path)).stat().st_mode) == 0o600

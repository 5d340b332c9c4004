"""The links of `tests/released`, against the real server."""

from urllib.parse import parse_qsl

import pytest

from gcnviz.project.packed import unpacked
from gcnviz.ui.navigation import migrated
from tests.browser.light_client import light_client
from tests.browser.visitor import VIEWS
from tests.released.pinned import numbers_in, pinned

LINKS = pinned("links")
# A link keeps what it names, and the rest follows the current defaults. The racers of version 1
# had other heads and inputs, so these links show the same graphs and controls with other scores.
RACES = {"Race", "Race on another set", "Inside DiffPool"}
NEW_VIEWS = {"Message passing", "Telling graphs apart"}
# Which of the signals of a merged view were those of the view that a link names.
PARTS = {"Influence": slice(1), "What if": slice(1, None)}


def today(link):
    page, _, query = link.partition("?")
    return migrated(page or "train", dict(parse_qsl(query)))


def as_numbers(facts):
    return {
        name: float(fact.replace(",", "").replace("−", "-").removesuffix("%"))
        for name, fact in facts.items()
    }


def test_every_view_has_a_pinned_link():
    reached = {today(each["link"])[1].get("View") for each in LINKS.values()} | {*LINKS}
    assert {
        view for page, views in VIEWS.items() for view in views or [page]
    } - reached == NEW_VIEWS


@pytest.mark.parametrize("name", LINKS)
def test_a_version_1_link_shows_what_it_showed(address, name):
    then = LINKS[name]
    page, _, query = then["link"].partition("?")
    _, named = today(then["link"])
    with light_client(address, page, query) as client:
        assert client.messages == []
        shown, strip = dict(parse_qsl(client.query)), client.strip
        # The frames were pinned with no node named, and What if alone took it from the link.
        facts, signals = numbers_in(client.scenes(3, ["8"] if name == "What if" else []))
    if "drawing" in named:  # The address has it in today's format.
        one, other = (unpacked(each.pop("drawing")) for each in (named, shown))
        assert one.content_key == other.content_key
    named.pop("Nearest", None)
    if named.get("Seeds") == "3":  # That is Compare's own number.
        del named["Seeds"]
    assert shown == named
    if name in RACES:
        assert {*facts} == {fact.replace("sum + dense", "sum") for fact in then["facts"]}
    else:
        quoted = as_numbers({fact: facts[fact] for fact in then["facts"]})
        assert quoted == pytest.approx(as_numbers(then["facts"]), rel=0.02, abs=1e-3)
    if name == "Gallery":
        _, signals = numbers_in([{"facts": {}, "panels": strip}])
    assert signals[PARTS.get(name, slice(None))] == pytest.approx(then["signals"], rel=1e-3)
